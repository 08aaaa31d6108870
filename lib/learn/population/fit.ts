import { addOuter, diagonal } from "../../math/matrix.ts";
import { addScaled, sum, type Vector } from "../../math/vector.ts";
import type { Constraint } from "../../model/constraints.ts";
import type { Model } from "../../model/model.ts";
import type { Belief } from "../../model/prior.ts";
import { learnBelief } from "../bayesian/learner.ts";
import { Propagation } from "../bayesian/propagation.ts";
import { type Population, toPopulation } from "./population.ts";
import { roundsFor } from "./sample.ts";

/** Fewer would teach next to nothing, and the prior would tell on them. */
const FEWEST_USERS = 10;

// These were tuned on simulated users and on the population halves of three real studies.
/** Against the noise, real people's weights are this much smaller than the model's own prior has them. */
const STARTING_SCALE = 0.25;
/** The root mean square difference of two values that are spread evenly over their range. */
const EVEN_DIFFERENCE = 0.4;
/** EM is slow to find a scale. So a factor whose differences are far below that starts larger. */
const STRETCH_POWER = 1.25;
/** The model's own prior counts as (FEW_USERS / n)^2 users: most of the fit at 10, none at 200. */
const FEW_USERS = 40;
/** It also always counts as this many users for the mean, and for the correlations. */
const MEAN_USERS = 1;
const CORRELATION_USERS = 3;
/** And as this many answers for the slip rate. */
const SLIP_ANSWERS = 100;

type Users = readonly (readonly Constraint[])[];

/** The root mean square of each factor's non-zero differences, or 0 if no answer touches it. */
function typicalDifferences(users: Users, size: number): Vector {
  const squares = new Float64Array(size);
  const counts = new Float64Array(size);
  for (const { difference } of users.flat()) {
    difference.forEach((entry, k) => {
      squares[k] += entry * entry;
      if (entry !== 0) counts[k]++;
    });
  }
  return squares.map((square, k) => Math.sqrt(square / Math.max(counts[k], 1)));
}

function startingScale(difference: number): number {
  const stretch = difference > 0 ? EVEN_DIFFERENCE / difference : 1;
  return STARTING_SCALE * Math.max(1, stretch) ** STRETCH_POWER;
}

function rescale(belief: Belief, scales: Vector): Belief {
  const size = scales.length;
  return {
    ...belief,
    mean: belief.mean.map((mean, k) => mean * scales[k]),
    covariance: belief.covariance.map(
      (entry, index) => entry * scales[index % size] * scales[Math.floor(index / size)],
    ),
  };
}

/**
 * One round of EM. The users' beliefs are set against `blank`, the belief of a user with no
 * answers, and not against the prior: otherwise the cut at zero would count anew in each round.
 */
function followUsers(prior: Belief, blank: Belief, users: readonly Propagation[]): Belief {
  const shift = new Float64Array(prior.mean.length);
  const covariance = prior.covariance.map((entry, index) => entry - blank.covariance[index]);
  let slips = 0;
  let answers = 0;
  for (const user of users) {
    user.restart(prior);
    user.sweep();
    const belief = user.belief();
    addScaled(belief.mean, blank.mean, -1);
    addScaled(shift, belief.mean, 1 / users.length);
    addScaled(covariance, belief.covariance, 1 / users.length);
    addOuter(covariance, belief.mean, 1 / users.length);
    slips += user.slips;
    answers += user.answers;
  }
  addOuter(covariance, shift, -1);
  addScaled(shift, prior.mean, 1);
  return {
    ...prior,
    mean: shift,
    covariance,
    slipRate: answers > 0 ? slips / answers : prior.slipRate,
  };
}

function shrink(
  fitted: Belief,
  own: Belief,
  scale: number,
  count: number,
  answers: number,
): Belief {
  const few = (FEW_USERS / count) ** 2;
  const ownShare = few / (few + count);
  const meanShare = (few + MEAN_USERS) / (few + MEAN_USERS + count);
  const slipShare = Math.max(ownShare, SLIP_ANSWERS / (SLIP_ANSWERS + answers));
  const correlationKept = count / (count + CORRELATION_USERS);
  // A few users do not get to set the scale either.
  const size = scale ** (1 - ownShare);
  const isVariance = (index: number): boolean => index % (own.mean.length + 1) === 0;
  return {
    ...fitted,
    mean: fitted.mean.map((mean, k) => (1 - meanShare) * mean + meanShare * size * own.mean[k]),
    covariance: fitted.covariance.map(
      (entry, index) =>
        (1 - ownShare) * (isVariance(index) ? 1 : correlationKept) * entry +
        ownShare * size ** 2 * own.covariance[index],
    ),
    slipRate: (1 - slipShare) * fitted.slipRate + slipShare * own.slipRate,
  };
}

/**
 * Empirical Bayes: the Gaussian over weights, and the noise and slip rate, that best explain these
 * users' answers. Each user counts once, however many answers they gave.
 */
export function fitPopulation(model: Model, users: Users): Population {
  const { directed } = model;
  const own = model.prior.belief;
  const differences = typicalDifferences(users, model.factorCount);
  const touched = [...differences.keys()].filter((k) => differences[k] > 0);
  if (users.length < FEWEST_USERS || touched.length === 0)
    return toPopulation(model, own, [], users.length);
  const sizeOf = (blank: Belief): number => {
    const variances = diagonal(blank.covariance);
    return sum(touched.map((k) => Math.sqrt(blank.mean[k] ** 2 + variances[k])));
  };
  const ownSize = sizeOf(learnBelief(own, directed, []));
  const evidence = users.length ** 3 / (users.length ** 3 + FEW_USERS ** 2);
  let prior = rescale(
    own,
    differences.map((each) => startingScale(each) ** evidence),
  );
  const propagations = users.map((user) => new Propagation(prior, directed, user));
  const answers = sum(propagations.map((each) => each.answers));
  let blank = learnBelief(prior, directed, []);
  for (let left = roundsFor(model); left > 0; left--) {
    prior = shrink(
      followUsers(prior, blank, propagations),
      own,
      sizeOf(blank) / ownSize,
      users.length,
      answers,
    );
    blank = learnBelief(prior, directed, []);
  }
  // The noise was held still while the weights found their scale. Now they return to a size of 1.
  const scale = ownSize / sizeOf(blank);
  const belief = rescale(
    { ...prior, noise: prior.noise * scale },
    differences.map(() => scale),
  );
  return toPopulation(model, belief, touched, users.length);
}
