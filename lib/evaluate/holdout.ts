// A population fitted without some users, and whether it predicts them better than the model's own
// prior does. That decides both whether a fit is served, and what an evaluation measures.

import { Propagation, type Start } from "../learn/bayesian/propagation.ts";
import { evidenceOf } from "../learn/change.ts";
import type { Constraint } from "../learn/constraints.ts";
import { PopulationFit, type Users } from "../learn/population/fit.ts";
import { withPopulation } from "../learn/population/population.ts";
import { roundsFor } from "../learn/population/sample.ts";
import { sum } from "../math/vector.ts";
import { hasSeveral } from "../model/encoding.ts";
import type { Model } from "../model/model.ts";

/** Fewer would teach next to nothing, and whatever was said of them would tell on them. */
export const FEWEST_USERS = 10;
/** One user in this many is held out, until the last of as many parts of the rounds. */
export const FOLDS = 4;

export function inFold<User>(users: readonly User[], fold: number): User[] {
  return users.filter((_, index) => index % FOLDS === fold);
}

/** The log likelihood of a user's answers, each given the earlier ones. It makes the first sweep. */
export function logEvidence(
  start: Start,
  user: readonly Constraint[],
  propagation: Propagation = new Propagation(start, user),
): number {
  return evidenceOf(propagation.forecast(), start.prior.belief.slipRate);
}

interface Holdout {
  /** With the other users' population as its prior if that did better, or else as it was. */
  readonly model: Model;
  /** Takes the held-out users in too. Undefined where the population did no better. */
  readonly finish?: () => PopulationFit;
}

/** In nats. A population of straight tastes leaves nobody a curve, so it must clearly do better. */
const STRAIGHT_LEAD = 2;

/** The held-out users pick one of these. */
const TAG_WIDENINGS = [1, 3];

function better<Trial extends { score: number }>(best: Trial, other: Trial): Trial {
  return other.score > best.score ? other : best;
}

/** The model as it is and, if it has curves, as if every taste were straight. */
function shapesOf(own: Model): Model[] {
  const belief = own.prior.rival?.belief;
  return belief ? [own, { ...own, prior: { ...own.prior, belief } }] : [own];
}

export function holdOut(own: Model, users: Users, fold: number): Holdout {
  if (users.length < FEWEST_USERS) return { model: own };
  const heldOut = inFold(users, fold);
  const foresight = (start: Start): number => sum(heldOut.map((user) => logEvidence(start, user)));
  const lastRounds = Math.ceil(roundsFor(own) / FOLDS);
  const others = users.filter((_, index) => index % FOLDS !== fold);
  const trials = shapesOf(own).map((shape, index) => {
    const fit = new PopulationFit(shape, users);
    fit.learn(others, roundsFor(own) - 2 * lastRounds, true);
    return { fit, score: foresight(withPopulation(own, fit.population())) - index * STRAIGHT_LEAD };
  });
  // Emptying the list lets the losing fit go, which `finish` would otherwise keep in memory.
  const { fit } = trials.splice(0).reduce(better);
  fit.learn([], lastRounds);
  const { model, score, widening } = (own.groups.some(hasSeveral) ? TAG_WIDENINGS : [1])
    .map((widening) => {
      fit.tagWidening = widening;
      const model = withPopulation(own, fit.population());
      return { model, score: foresight(model), widening };
    })
    .reduce(better);
  fit.tagWidening = widening;
  if (!(score > Math.max(...shapesOf(own).map(foresight)))) return { model: own };
  const finish = (): PopulationFit => {
    fit.learn(heldOut, lastRounds);
    return fit;
  };
  return { model, finish };
}
