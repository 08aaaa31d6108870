// From everyone's answers to a population that may be served.
import { LIMITS } from "../../limits.ts";
import { hashOf } from "../../math/random.ts";
import { sum } from "../../math/vector.ts";
import type { Model } from "../../model/model.ts";
import { Propagation } from "../bayesian/propagation.ts";
import { logLikelihood } from "../change.ts";
import { historyConstraints } from "../constraints.ts";
import { Tally } from "./crowd.ts";
import { Member, PopulationFit, type Users } from "./fit.ts";
import {
  crowdName,
  isSound,
  type Population,
  toPopulation,
  withPopulation,
  withScales,
} from "./population.ts";
import {
  countOptions,
  type Histories,
  roundsFor,
  SAMPLE,
  sweepWork,
  takeSample,
  WORK,
} from "./sample.ts";
import { measureSeen } from "./seen.ts";

/** Fewer would teach next to nothing, and the prior would tell on them. */
const FEWEST_USERS = 10;
/** One user in this many is held out, until the last of as many parts of the rounds. */
const HELD_OUT = 4;
/** A user who is heard only once needs a second sweep to settle. */
const SWEEPS = 2;

/** Of each answer, given that user's earlier ones. */
function logEvidence(model: Model, users: Users): number {
  const forecasts = users.flatMap((user) => new Propagation(model, user).forecast());
  return sum(forecasts.map((forecast) => logLikelihood(forecast, model.prior.belief.slipRate)));
}

/** With no factors and no crowds, it leaves a model's own prior standing. */
function nothingLearned(model: Model, count: number): Population {
  return toPopulation(model, model.prior.belief, [], count);
}

/** By what they said, so that the same answers give the same fit in whatever order they are read. */
function inOwnOrder(users: Users): Users {
  const keyed = users.flatMap((user) => {
    const said = user.map(({ difference, terms }) => [sum(difference), terms]);
    return user.length > 0 ? { user, key: hashOf(JSON.stringify(said)) } : [];
  });
  return keyed.sort((left, right) => left.key - right.key).map(({ user }) => user);
}

/** Unless that predicts users whom it has not seen worse than the model's own prior does. */
export function fitSample(model: Model, users: Users): Population {
  if (users.length < FEWEST_USERS) return nothingLearned(model, users.length);
  const fit = new PopulationFit(model, users);
  const heldOut = users.filter((_, index) => index % HELD_OUT === 0);
  const lastRounds = Math.ceil(roundsFor(model) / HELD_OUT);
  fit.learn(
    users.filter((_, index) => index % HELD_OUT > 0),
    roundsFor(model) - 2 * lastRounds,
    true,
  );
  fit.learn([], lastRounds);
  const gain =
    logEvidence(withPopulation(model, fit.population()), heldOut) - logEvidence(model, heldOut);
  if (!(gain > 0)) return nothingLearned(model, users.length);
  fit.learn(heldOut, lastRounds);
  const population = fit.population();
  return isSound(population) ? population : nothingLearned(model, users.length);
}

/**
 * A sample can fit a few weights, but not 100,000 appeals. So every user is heard once more, in a
 * stream. Where one fit cannot reach them all, the next goes on from there, and what the earlier
 * ones heard fades by the share that is heard anew.
 */
async function hearEveryone(
  own: Model,
  population: Population,
  read: Histories,
  previous: Population | null,
): Promise<Population> {
  const model = withPopulation(own, population);
  const tallies = model.prior.labels.map(
    (learned, group) =>
      new Tally(own.prior.labels[group], {
        ...learned,
        crowdVariance: learned.crowdVariance || learned.variance,
      }),
  );
  const from = previous?.resumeAt ?? 0;
  let [work, resumeAt] = [0, from];
  let share = 1;
  for await (const { answers, place } of read(from, LIMITS.historyAnswers)) {
    if (!answers || work >= WORK) {
      [resumeAt, share] = [place, (place - from + 1) % 1];
      break;
    }
    new Member(model, historyConstraints(model, answers)).speak(
      model.prior.belief,
      tallies,
      SWEEPS,
    );
    work += SWEEPS * sweepWork(model, countOptions(answers));
  }
  const crowds = tallies.flatMap((tally, group) => {
    const name = crowdName(model.groups[group]);
    const earlier = previous?.crowds?.find((crowd) => crowd.name === name);
    if (previous && earlier && share < 1)
      tally.carryOver(earlier, population.noise / previous.noise, 1 - share);
    return tally.size > 0 ? tally.toCrowd(name, 1, LIMITS.items) : [];
  });
  return { ...population, crowds, resumeAt };
}

/** `own` is the model without a population. */
export async function fitPopulation(
  own: Model,
  read: Histories,
  previous: Population | null = null,
): Promise<Population> {
  const { histories, isWhole } = await takeSample(own, read);
  const seen = measureSeen(own, histories.flat());
  const model = withScales(own, seen);
  const users = histories
    .splice(0)
    .map((history) => historyConstraints(model, history, SAMPLE.constraintsEach));
  const population = { ...fitSample(model, inOwnOrder(users.splice(0))), ...seen };
  return population.crowds && !isWhole ? hearEveryone(own, population, read, previous) : population;
}
