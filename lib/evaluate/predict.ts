// How well one fit foresees one trial.
import type { Fit } from "../learn/solve.ts";
import { type Matrix, multiplyEach } from "../math/matrix.ts";
import { inverseMills, normalCdf } from "../math/normal.ts";
import { createVectors, dot, sum, type Vector } from "../math/vector.ts";
import type { Features } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { labelMoments } from "../model/prior.ts";
import { centred } from "../rank/draws.ts";
import type { Trial } from "./trials.ts";

export interface Prediction {
  /** 1 if the winner had the highest score, shared out where several had. */
  readonly hit: number;
  /** The probability that was given to the winner. */
  readonly chance: number;
  /** And to the option with the highest score. */
  readonly confidence: number;
}

/** Scores this close are level, whatever order rounding puts them in. */
const ROUNDING = 1e-9;

/** Each option's factors, less the mean. An unknown one takes the mean, as it does in a ranking. */
function offsetsOf(options: readonly Features[], size: number): Vector[] {
  const offsets = createVectors(options.length, size);
  for (let k = 0; k < size; k++) {
    let [total, known] = [0, 0];
    for (const { factors } of options) {
      total += factors[k] || 0;
      known += Number(!Number.isNaN(factors[k]));
    }
    for (let at = 0; at < options.length; at++)
      offsets[at][k] = options[at].factors[k] - total / known || 0;
  }
  return offsets;
}

/**
 * That one of some Gaussian scores is the highest: it must beat each other in turn, and what is
 * left after each is taken to be Gaussian again (Mendell and Elston, 1974). O(options^3).
 */
function chanceOfBest(means: Vector, covariance: Matrix, best: number, order: number[]): number {
  const rivals = order.filter((each) => each !== best);
  const [size, count] = [means.length, rivals.length];
  const leads = rivals.map((rival) => means[best] - means[rival]);
  const shared = rivals.map((rival) => covariance[best * size + rival]);
  const own = covariance[best * (size + 1)];
  const spread = rivals.map((row, i) =>
    rivals.map((column, j) => own - shared[i] - shared[j] + covariance[row * size + column]),
  );
  let chance = 1;
  for (let i = 0; i < count; i++) {
    const deviation = Math.sqrt(spread[i][i]);
    const z = leads[i] / deviation;
    chance *= normalCdf(z);
    if (i === count - 1) break;
    const slope = inverseMills(z) / deviation;
    const bend = slope * (slope + z / deviation);
    for (let j = i + 1; j < count; j++) {
      leads[j] += spread[i][j] * slope;
      for (let k = j; k < count; k++) spread[j][k] -= spread[i][j] * spread[i][k] * bend;
    }
  }
  return chance;
}

/** It goes by the scores that a ranking would give. The order of the options plays no part. */
export function createPredictor(model: Model, fit: Fit): (trial: Trial) => Prediction {
  const { belief, scale } = centred(fit, model.slots.none);
  const known = model.groups.map(() => new Map<string, [mean: number, variance: number]>());
  for (const [group, label, mean, variance] of fit.labels)
    known[group].set(label, [mean, variance]);

  return ({ options, winner, noises = 1 }) => {
    const size = options.length;
    const offsets = offsetsOf(options, model.factorCount);
    const means = Float64Array.from(offsets, (offset) => dot(offset, belief.mean));
    const covariance = new Float64Array(size * size);
    multiplyEach(belief.covariance, offsets).forEach((column, row) => {
      for (let at = 0; at < size; at++) covariance[row * size + at] = dot(column, offsets[at]);
      covariance[row * (size + 1)] += noises * belief.noise ** 2;
    });
    known.forEach((scores, group) => {
      const holders = new Map<string, [option: number, amount: number][]>();
      options.forEach(({ labels }, option) => {
        for (const [label, amount] of labels[group] ?? [])
          holders.set(label, [...(holders.get(label) ?? []), [option, amount]]);
      });
      for (const [label, held] of holders) {
        const [mean, variance] =
          scores.get(label) ?? labelMoments(model.prior.labels[group], label);
        for (const [row, amount] of held) {
          means[row] += scale * mean * amount;
          for (const [column, other] of held)
            covariance[row * size + column] += variance * amount * other;
        }
      }
    });

    const order = [...means.keys()].sort((left, right) => means[right] - means[left]);
    const meant = order.map((option) => chanceOfBest(means, covariance, option, order));
    const total = sum(meant);
    // Options that are level share their chances, since only their order has told them apart.
    const levelWith = (option: number): number[] =>
      meant.filter((_, place) => Math.abs(means[order[place]] - means[option]) <= ROUNDING);
    const chanceOf = (level: number[]): number => {
      const chance = sum(level) / level.length / total;
      return (1 - belief.slipRate) * chance + (belief.slipRate * (1 - chance)) / (size - 1);
    };
    const leaders = levelWith(order[0]);
    return {
      hit: means[order[0]] - means[winner] <= ROUNDING ? 1 / leaders.length : 0,
      chance: chanceOf(levelWith(winner)),
      confidence: chanceOf(leaders),
    };
  };
}
