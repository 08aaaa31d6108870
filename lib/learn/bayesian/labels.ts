import { type LabelBelief, labelMoments, type Prior } from "../../model/prior.ts";
import type { LabelTerm } from "../constraints.ts";

/** A Gaussian as its precision, and its mean times that. Products of Gaussians add these up. */
export interface Natural {
  precision: number;
  shift: number;
}

export interface LabelScore {
  readonly group: number;
  readonly label: string;
  readonly prior: Natural;
  /** What all the user's answers say of it. */
  readonly said: Natural;
}

/** What one site says of one label. */
export interface LabelMessage extends Natural {
  readonly score: LabelScore;
  readonly amount: number;
  /** The label's moments without this site, from the last `takeOut`. */
  mean: number;
  variance: number;
}

/**
 * The scores of the labels that one user's answers touch. Each is a Gaussian of its own, so a site
 * costs only as much as it has labels, and a catalog of any size adds nothing to the covariance.
 */
export class LabelScores {
  readonly all: LabelScore[] = [];
  readonly #byGroup: Map<string, LabelScore>[] = [];

  connect([group, label, amount]: LabelTerm): LabelMessage {
    const score = this.#find(group, label);
    return { score, amount, precision: 0, shift: 0, mean: 0, variance: 0 };
  }

  /** A label that the prior's belief lists is as that has it. Any other is as the crowd has it. */
  restart({ belief, labels }: Pick<Prior, "belief" | "labels">): void {
    for (const score of this.all)
      setPrior(score, ...labelMoments(labels[score.group], score.label));
    for (const [group, label, mean, variance] of belief.labels)
      setPrior(this.#find(group, label), mean, variance);
  }

  beliefs(): LabelBelief[] {
    return this.all.map(({ group, label, prior, said }) => {
      const variance = 1 / (prior.precision + said.precision);
      return [group, label, (prior.shift + said.shift) * variance, variance];
    });
  }

  #find(group: number, label: string): LabelScore {
    this.#byGroup[group] ??= new Map();
    let score = this.#byGroup[group].get(label);
    if (!score) {
      score = { group, label, prior: { precision: 1, shift: 0 }, said: { precision: 0, shift: 0 } };
      this.#byGroup[group].set(label, score);
      this.all.push(score);
    }
    return score;
  }
}

export function setPrior({ prior }: LabelScore, mean: number, variance: number): void {
  prior.precision = 1 / variance;
  prior.shift = mean / variance;
}

/** Notes in the message what is believed of its label without it. */
export function takeOut(message: LabelMessage): void {
  const { prior, said } = message.score;
  message.variance = 1 / (prior.precision + Math.max(0, said.precision - message.precision));
  message.mean = (prior.shift + said.shift - message.shift) * message.variance;
}

/** Replaces the message, and gives how far that moved its label, in standard deviations. */
export function putBack(message: LabelMessage, precision: number, shift: number): number {
  const { prior, said } = message.score;
  const before = (prior.shift + said.shift) / (prior.precision + said.precision);
  said.precision += precision - message.precision;
  said.shift += shift - message.shift;
  message.precision = precision;
  message.shift = shift;
  const total = prior.precision + said.precision;
  return Math.abs((prior.shift + said.shift) / total - before) * Math.sqrt(total);
}
