// Curves slow down a user whose taste is straight, and a population holds back one who is unlike
// it. So a user is learned under two priors, and each counts by how well it foresaw the answers.
import { addOuter } from "../math/matrix.ts";
import type { Vector } from "../math/vector.ts";
import type { Model } from "../model/model.ts";
import type { Belief } from "../model/prior.ts";
import { settle } from "./bayesian/learner.ts";
import { type Forecast, Propagation } from "./bayesian/propagation.ts";
import { evidenceOf } from "./change.ts";
import type { Constraint } from "./constraints.ts";

/** A rival that starts less likely than this is not tried. */
const LEAST_CHANCE = 0.01;
/** One Gaussian overstates what an unlikely, distant part of a mixture adds to its width. */
const LEAST_SHARE = 0.1;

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

/** `usual` has made its first sweep, which gave the `forecasts`. */
export function weighRivals(
  model: Model,
  constraints: readonly Constraint[],
  usual: Propagation,
  forecasts: readonly Forecast[],
): Belief {
  const { prior } = model;
  if (!prior.rival || prior.rival.chance < LEAST_CHANCE) return settle(usual);
  const { belief, chance } = prior.rival;
  const rival = new Propagation({ ...model, prior: { ...prior, belief } }, constraints);
  const lead =
    evidenceOf(forecasts, belief.slipRate) - evidenceOf(rival.forecast(), belief.slipRate);
  const odds = (1 / chance - 1) * Math.exp(lead);
  const share = 1 / (1 + odds);
  if (!(share > LEAST_SHARE)) return settle(usual);
  return share > 1 - LEAST_SHARE ? settle(rival) : mix(settle(usual), settle(rival), share);
}
