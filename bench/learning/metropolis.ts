// The posterior by Metropolis sampling, as ARNAULD's Bayesian baseline did it. It shares no
// mathematics with expectation propagation but the normal distribution, so it can check it.

import type { Constraint } from "../../lib/learn/constraints.ts";
import { normalCdf } from "../../lib/math/normal.ts";
import { type Random, randomIndex, randomNormal } from "../../lib/math/random.ts";
import { addScaled, dot, type Vector } from "../../lib/math/vector.ts";
import type { Model } from "../../lib/model/model.ts";

export interface Moments {
  readonly mean: Vector;
  readonly deviation: Vector;
}

/** Gives about four in ten accepted. */
const STEP = 1;
/** The winner's noise is integrated out on these points, in standard deviations. */
const GRID = [-3, -2, -1, 0, 1, 2, 3].map((z) => ({ z, share: Math.exp((-z * z) / 2) / 2.50595 }));

function logLikelihood(
  answers: readonly Constraint[][],
  gaps: Vector,
  noise: number,
  slipRate: number,
): number {
  let total = 0;
  let start = 0;
  for (const constraints of answers) {
    const [gap, rivals] = [gaps[start], constraints.length];
    if (constraints[0].kind === "tie") {
      total += Math.log(
        (1 - slipRate) * Math.exp((-gap * gap) / (4 * noise * noise)) + slipRate / 2,
      );
    } else {
      const own = gaps.subarray(start, start + rivals);
      const meant =
        rivals === 1
          ? normalCdf(gap / (Math.SQRT2 * noise))
          : GRID.reduce(
              (sum, { z, share }) =>
                sum + own.reduce((chance, each) => chance * normalCdf(each / noise + z), share),
              0,
            );
      total += Math.log((1 - slipRate) * meant + (slipRate * (1 - meant)) / rivals);
    }
    start += rivals;
  }
  return total;
}

/**
 * Moves one weight at a time, which needs a prior with no correlations. Gives the running moments
 * after each of `stops` samples.
 */
export function* sampleMoments(
  model: Model,
  constraints: readonly Constraint[],
  stops: readonly number[],
  random: Random,
): Generator<Moments> {
  const { mean, covariance, noise, slipRate } = model.prior.belief;
  const size = mean.length;
  const answers = [...Map.groupBy(constraints, ({ answer }) => answer).values()];
  const columns = model.directed.map((_, k) =>
    Float64Array.from(constraints, ({ difference }) => difference[k]),
  );
  const weights = model.prior.weights.slice();
  const gaps = Float64Array.from(constraints, ({ difference }) => dot(difference, weights));
  const [sums, squares] = [new Float64Array(size), new Float64Array(size)];
  let likelihood = logLikelihood(answers, gaps, noise, slipRate);
  let count = 0;
  for (const stop of stops) {
    for (; count < stop; count++) {
      const k = randomIndex(size, random);
      const move = STEP * randomNormal(random);
      if (!model.directed[k] || weights[k] + move >= 0) {
        addScaled(gaps, columns[k], move);
        const proposed = logLikelihood(answers, gaps, noise, slipRate);
        const priorChange =
          (-move * (weights[k] - mean[k] + move / 2)) / covariance[k * (size + 1)];
        if (Math.log(random()) < proposed - likelihood + priorChange) {
          weights[k] += move;
          likelihood = proposed;
        } else addScaled(gaps, columns[k], -move);
      }
      for (let j = 0; j < size; j++) {
        sums[j] += weights[j];
        squares[j] += weights[j] ** 2;
      }
    }
    yield {
      mean: sums.map((sum) => sum / count),
      deviation: squares.map((square, k) => Math.sqrt(square / count - (sums[k] / count) ** 2)),
    };
  }
}

/** ARNAULD's measure in Figure 3: the mean error of the weights, in the posterior's standard deviations. */
export function errorOf(estimate: Vector, truth: Moments): number {
  return (
    estimate.reduce(
      (total, weight, k) => total + Math.abs(weight - truth.mean[k]) / truth.deviation[k],
      0,
    ) / estimate.length
  );
}
