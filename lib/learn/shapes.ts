// Curves cost a user whose taste is straight some speed. So both are learned, and each counts by
// how well it foresaw the answers.
import { addOuter } from "../math/matrix.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Model } from "../model/model.ts";
import type { Belief } from "../model/prior.ts";
import { TUNING } from "../tuning.ts";
import { settle } from "./bayesian/learner.ts";
import { type Forecast, Propagation } from "./bayesian/propagation.ts";
import { logLikelihood } from "./change.ts";
import type { Constraint } from "./constraints.ts";

/** A shape that is less likely than this is not worth settling. */
const NEGLIGIBLE = 0.01;

/** The Gaussian with the moments of a mixture of two. */
function mix(first: Belief, second: Belief, share: number): Belief {
  const between = (left: number, right: number): number => left + share * (right - left);
  const blend = (left: Vector, right: Vector): Vector =>
    left.map((each, k) => between(each, right[k]));
  const covariance = blend(first.covariance, second.covariance);
  addOuter(
    covariance,
    first.mean.map((each, k) => each - second.mean[k]),
    share * (1 - share),
  );
  return {
    mean: blend(first.mean, second.mean),
    covariance,
    labels: first.labels.map(([group, label, mean, variance], at) => {
      const [, , otherMean, otherVariance] = second.labels[at];
      return [group, label, between(mean, otherMean), between(variance, otherVariance)];
    }),
    noise: first.noise,
    slipRate: between(first.slipRate, second.slipRate),
  };
}

/** `curved` has made its first sweep, which gave the `forecasts`. */
export function weighShapes(
  model: Model,
  constraints: readonly Constraint[],
  curved: Propagation,
  forecasts: readonly Forecast[],
): Belief {
  const { prior } = model;
  // A dial is there to be set somewhere between its ends, so each one makes a straight taste less likely.
  const chance =
    TUNING.straightChance ** (1 + model.encodings.filter(({ isDial }) => isDial).length);
  if (!prior.straight || chance < NEGLIGIBLE) return settle(curved);
  const straight = new Propagation(
    { ...model, prior: { ...prior, belief: prior.straight } },
    constraints,
  );
  const evidence = (each: readonly Forecast[]): number =>
    sum(each.map((forecast) => logLikelihood(forecast, prior.belief.slipRate)));
  const odds = (1 / chance - 1) * Math.exp(evidence(forecasts) - evidence(straight.forecast()));
  const share = 1 / (1 + odds);
  return share > NEGLIGIBLE ? mix(settle(curved), settle(straight), share) : settle(curved);
}
