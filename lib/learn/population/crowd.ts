// What everyone's answers say of each label: an item's appeal, a tag, or an open category's value.
import { type LabelPrior, labelMoments } from "../../model/prior.ts";
import { type LabelScore, type Natural, setPrior } from "../bayesian/labels.ts";
import type { Crowd } from "./population.ts";

/** The start of a variance counts as this many labels beside those that were learned. */
const STARTING_LABELS = 1;
/** Enough to order items, and it halves the size of a large catalog's population. */
const DIGITS = 4;

/**
 * One group's labels. A user's score for a label is the crowd's plus a part of their own, so each
 * user gives one Gaussian message about it. The messages add up, in any number and any order.
 */
export class Tally {
  /** Of a user's own part. */
  variance: number;
  crowdVariance: number;
  /** While set, users' messages are gathered, but nobody starts from them. */
  isHeld = false;
  readonly #presets: LabelPrior;
  readonly #start: { variance: number; crowdVariance: number };
  readonly #places = new Map<string, number>();
  readonly #precisions: number[] = [];
  readonly #shifts: number[] = [];
  /** For the update of `variance`: the expected squares of users' own parts, and their number. */
  #squares = 0;
  #measured = 0;

  constructor(presets: LabelPrior, start: { variance: number; crowdVariance: number }) {
    this.#presets = presets;
    this.#start = start;
    this.variance = start.variance;
    this.crowdVariance = start.crowdVariance;
  }

  get size(): number {
    return this.#places.size;
  }

  add(label: string, { precision, shift }: Natural, times = 1): void {
    if (!this.#places.has(label)) {
      this.#places.set(label, this.size);
      this.#precisions.push(0);
      this.#shifts.push(0);
    }
    const place = this.#places.get(label) as number;
    this.#precisions[place] += times * precision;
    this.#shifts[place] += times * shift;
  }

  #moments(label: string): [mean: number, variance: number] {
    const place = this.#places.get(label) ?? -1;
    const variance = 1 / (1 / this.crowdVariance + Math.max(0, this.#precisions[place] ?? 0));
    const [preset] = labelMoments(this.#presets, label);
    return [(preset / this.crowdVariance + (this.#shifts[place] ?? 0)) * variance, variance];
  }

  /** Starts a user's score from what the other users have said. */
  inform(score: LabelScore): void {
    const [mean, variance] = this.isHeld ? [0, 0] : this.#moments(score.label);
    setPrior(score, mean, variance + this.variance);
  }

  /** Adds what a user's answers say, and gives that message. */
  hear({ label, prior, said }: LabelScore): Natural {
    const blur = 1 / (1 + said.precision * this.variance);
    const message = { precision: said.precision * blur, shift: said.shift * blur };
    this.add(label, message);
    const share = this.variance * prior.precision;
    const total = prior.precision + said.precision;
    this.#squares +=
      (share * ((prior.shift + said.shift) / total - prior.shift / prior.precision)) ** 2;
    this.#squares += this.variance * (1 - (share * said.precision) / total);
    this.#measured++;
    return message;
  }

  /**
   * Moves the two variances to what the messages since the last call bear out. The crowd's takes
   * MacKay's (1992) fast step. Users' own takes EM's slow one: labels that occur together overstate
   * their evidence, and the fast step then runs to zero.
   */
  refit(learnsOwn: boolean): void {
    const { variance, crowdVariance } = this.#start;
    if (learnsOwn)
      this.variance =
        (this.#squares + STARTING_LABELS * variance) / (this.#measured + STARTING_LABELS);
    this.#squares = this.#measured = 0;
    if (this.isHeld) return;
    let [squares, measured] = [STARTING_LABELS * crowdVariance, STARTING_LABELS];
    for (const label of this.#places.keys()) {
      const [mean, variance] = this.#moments(label);
      squares += (mean - labelMoments(this.#presets, label)[0]) ** 2;
      measured += 1 - variance / this.crowdVariance;
    }
    this.crowdVariance = squares / measured;
  }

  /** Adds the messages that an earlier crowd was made of, in units `scale` times as large. */
  carryOver(
    { labels, means, variances, crowdVariance }: Crowd,
    scale: number,
    times: number,
  ): void {
    labels.forEach((label, at) => {
      const precision = Math.max(0, 1 / variances[at] - 1 / crowdVariance) / scale ** 2;
      this.add(label, { precision, shift: means[at] / variances[at] / scale }, times);
    });
  }

  /** With every score `scale` times as large. Of too many labels, it keeps the best known. */
  toCrowd(name: string, scale: number, most: number): Crowd {
    const known = [...new Set([...this.#places.keys(), ...this.#presets.places.keys()])];
    if (known.length > most)
      known.sort((left, right) => this.#moments(left)[1] - this.#moments(right)[1]);
    const labels = known.slice(0, most);
    const round = (value: number): number => Number(value.toPrecision(DIGITS));
    return {
      name,
      variance: this.variance * scale ** 2,
      crowdVariance: this.crowdVariance * scale ** 2,
      labels,
      means: labels.map((label) => round(this.#moments(label)[0] * scale)),
      variances: labels.map((label) => round(this.#moments(label)[1] * scale ** 2)),
    };
  }
}
