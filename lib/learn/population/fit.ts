import { LIMITS } from "../../limits.ts";
import { addOuter, diagonal } from "../../math/matrix.ts";
import { addScaled, sum, type Vector } from "../../math/vector.ts";
import { hasSeveral } from "../../model/encoding.ts";
import type { Model } from "../../model/model.ts";
import type { Belief } from "../../model/prior.ts";
import { TUNING } from "../../tuning.ts";
import type { Natural } from "../bayesian/labels.ts";
import { learnBelief } from "../bayesian/learner.ts";
import { Propagation } from "../bayesian/propagation.ts";
import type { Constraint } from "../constraints.ts";
import { Tally } from "./crowd.ts";
import { crowdName, type Population, toPopulation } from "./population.ts";

/** The root mean square difference of two values that are spread evenly over their range. */
const EVEN_DIFFERENCE = 0.4;
/** EM is slow to find a scale. So an attribute whose differences are far below that starts larger, up to this. */
const MOST_STRETCH = 30;
/** The model's own prior always counts as this many users for the mean. */
const MEAN_USERS = 1;
/** And as this many answers for the slip rate. */
const SLIP_ANSWERS = 100;

export type Users = readonly (readonly Constraint[])[];

/** The root mean square of each factor's non-zero differences, or 0 if no answer touches it. */
function typicalDifferences(users: Users, size: number): Vector {
  const squares = new Float64Array(size);
  const counts = new Float64Array(size);
  for (const { difference } of users.flat()) {
    for (let k = 0; k < size; k++) {
      squares[k] += difference[k] ** 2;
      if (difference[k] !== 0) counts[k]++;
    }
  }
  return squares.map((square, k) => Math.sqrt(square / Math.max(counts[k], 1)));
}

/** A bend is stretched with its straight factor. A constant column has nothing to stretch. */
function startingScales({ encodings, scales, slots }: Model, differences: Vector): Vector {
  const result = differences.map(() => TUNING.startingScale);
  // A rating's noise already allows for real people.
  if (differences[slots.level] > 0) result[slots.level] = result[slots.spread] = 1;
  for (const { start, blocks, factors, isScaled, name } of encodings) {
    if (!isScaled && Object.hasOwn(scales.attributes, name)) continue;
    for (let at = 0; at < blocks * factors.length; at++) {
      const k = at % factors.length;
      const difference = differences[start + at - (factors[k].bend === undefined ? 0 : k)];
      const stretch = difference > 0 ? Math.min(MOST_STRETCH, EVEN_DIFFERENCE / difference) : 1;
      result[start + at] *= Math.max(1, stretch) ** TUNING.stretchPower;
    }
  }
  return result;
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

/** One user, with what they last said of each label. */
export class Member {
  readonly propagation: Propagation;
  #messages: Natural[] = [];

  constructor(model: Model, constraints: readonly Constraint[]) {
    this.propagation = new Propagation(model, constraints);
  }

  /** Sweeps under the prior and what the others have said, and replaces this user's part in the tallies. */
  speak(prior: Belief, tallies: readonly Tally[], sweeps = 1): void {
    const { all } = this.propagation.labels;
    all.forEach((score, at) => {
      if (this.#messages[at]) tallies[score.group].add(score.label, this.#messages[at], -1);
      tallies[score.group].inform(score);
    });
    this.propagation.restart(prior);
    for (let left = sweeps; left > 0; left--) this.propagation.sweep();
    this.#messages = all.map((score) => tallies[score.group].hear(score));
  }
}

/**
 * One round of EM. The users' beliefs are set against `blank`, the belief of a user with no
 * answers, and not against the prior: otherwise the cut at zero would count anew in each round.
 */
function followUsers(
  prior: Belief,
  blank: Belief,
  members: readonly Member[],
  tallies: readonly Tally[],
): Belief {
  const shift = new Float64Array(prior.mean.length);
  const covariance = prior.covariance.map((entry, index) => entry - blank.covariance[index]);
  let slips = 0;
  let answers = 0;
  for (const member of members) {
    member.speak(prior, tallies);
    const user = member.propagation;
    const belief = user.factorBelief();
    addScaled(belief.mean, blank.mean, -1);
    addScaled(shift, belief.mean, 1 / members.length);
    addScaled(covariance, belief.covariance, 1 / members.length);
    addOuter(covariance, belief.mean, 1 / members.length);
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
  const few = (TUNING.fewUsers / count) ** 2;
  const ownShare = few / (few + count);
  const meanShare = (few + MEAN_USERS) / (few + MEAN_USERS + count);
  const slipShare = Math.max(ownShare, SLIP_ANSWERS / (SLIP_ANSWERS + answers));
  const correlationKept = count / (count + TUNING.correlationUsers);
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
 * Empirical Bayes: the Gaussian over weights, the labels' scores, and the noise and slip rate that
 * best explain some users' answers. Each user counts once, however many answers they gave. The
 * noise is held still while the weights find their scale.
 */
export class PopulationFit {
  /** Multiplies the variance of a user's own scores for tags. EM finds too little where tags go together. */
  tagWidening = 1;
  readonly #model: Model;
  readonly #touched: number[];
  readonly #tallies: Tally[];
  readonly #members: Member[] = [];
  readonly #ownSize: number;
  #prior: Belief;

  /** `users` are all those who will join. */
  constructor(model: Model, users: Users) {
    const { belief, labels } = model.prior;
    const differences = typicalDifferences(users, model.factorCount);
    const evidence = users.length ** 3 / (users.length ** 3 + TUNING.fewUsers ** 2);
    const scales = startingScales(model, differences).map((scale) => scale ** evidence);
    this.#model = model;
    this.#touched = [...differences.keys()].filter((k) => differences[k] > 0);
    this.#ownSize = this.#sizeOf(this.#blank(belief));
    this.#prior = rescale(belief, scales);
    this.#tallies = labels.map((presets, group) => {
      const variance =
        presets.variance * (this.#learnsOwn(group) ? TUNING.startingScale ** (2 * evidence) : 1);
      return new Tally(presets, { variance, crowdVariance: variance });
    });
  }

  /** Beside attributes, a user's own liking for an item cannot be told from their noise. */
  #learnsOwn(group: number): boolean {
    return this.#model.groups[group].field !== undefined || this.#model.fields.size === 0;
  }

  #blank(belief: Belief): Belief {
    return learnBelief({ ...this.#model, prior: { ...this.#model.prior, belief } }, []);
  }

  #sizeOf({ mean, covariance }: Belief): number {
    const variances = diagonal(covariance);
    return sum(this.#touched.map((k) => Math.sqrt(mean[k] ** 2 + variances[k]))) || 1;
  }

  /**
   * Takes more users in, and runs rounds of EM over all of them. Appeals settle far faster than
   * weights, and would take what attributes explain. So they are held at nothing `withoutAppeal`.
   */
  learn(users: Users, rounds: number, withoutAppeal = false): void {
    const members = this.#members;
    for (const user of users) members.push(new Member(this.#model, user));
    const answers = sum(members.map(({ propagation }) => propagation.answers));
    for (let left = rounds; left > 0; left--) {
      for (const [group, tally] of this.#tallies.entries())
        tally.isHeld = withoutAppeal && !this.#learnsOwn(group);
      const blank = this.#blank(this.#prior);
      const followed = followUsers(this.#prior, blank, members, this.#tallies);
      const scale = this.#sizeOf(blank) / this.#ownSize;
      this.#prior = shrink(followed, this.#model.prior.belief, scale, members.length, answers);
      for (const [group, tally] of this.#tallies.entries()) tally.refit(this.#learnsOwn(group));
    }
  }

  /** With the weights back at a typical size of 1. */
  population(): Population {
    const [model, prior] = [this.#model, this.#prior];
    const scale = this.#ownSize / this.#sizeOf(this.#blank(prior));
    const belief = rescale(
      { ...prior, noise: prior.noise * scale },
      prior.mean.map(() => scale),
    );
    const crowds = this.#tallies.flatMap((tally, at) => {
      if (tally.size === 0) return [];
      const group = model.groups[at];
      const crowd = tally.toCrowd(crowdName(group), scale, LIMITS.items);
      return hasSeveral(group) ? { ...crowd, variance: this.tagWidening * crowd.variance } : crowd;
    });
    const population = toPopulation(model, belief, this.#touched, this.#members.length);
    return crowds.length > 0 ? { ...population, crowds } : population;
  }
}
