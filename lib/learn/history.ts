// What a history of constraints comes to: the part since any change of mind, and the belief from it.
import type { Model } from "../model/model.ts";
import type { Belief, Prior } from "../model/prior.ts";
import { Propagation } from "./bayesian/propagation.ts";
import { findChange } from "./change.ts";
import type { Constraint } from "./constraints.ts";
import { weighRivals } from "./rivals.ts";
import { settledSpan } from "./span.ts";

export interface Learned {
  /** Gives either learner its confidence, probabilities and questions. */
  readonly belief: Belief;
  /** How many of the newest constraints it rests on. A change of mind sets the others aside. */
  readonly constraintCount: number;
}

/** Each costs two more passes. A history with more keeps some of an earlier taste. */
const MOST_CHANGES = 4;

/** `start` is the model, with what other constraints have taught as its prior. */
function learnFrom(
  model: Model,
  start: Model,
  constraints: readonly Constraint[],
  changesLeft: number,
): Learned {
  const propagation = new Propagation(start, constraints);
  const forecasts = propagation.forecast();
  const change = changesLeft > 0 ? findChange(model, constraints, forecasts) : undefined;
  if (change !== undefined)
    return learnFrom(model, model, constraints.slice(change), changesLeft - 1);
  const belief = weighRivals(start, constraints, propagation, forecasts);
  return { belief, constraintCount: constraints.length };
}

interface Remembered {
  readonly prior: Prior;
  readonly constraints: readonly Constraint[];
  readonly learned: Learned;
}

/** By the first constraint, so that it is let go with the history. */
const remembered = new WeakMap<Constraint, Remembered>();

function learnOnce(model: Model, constraints: readonly Constraint[], changes: number): Learned {
  const known = remembered.get(constraints[0]);
  const isSame =
    known?.prior === model.prior &&
    known.constraints.length === constraints.length &&
    known.constraints.every((each, at) => each === constraints[at]);
  if (isSame) return known.learned;
  const learned = learnFrom(model, model, constraints, changes);
  remembered.set(constraints[0], { prior: model.prior, constraints, learned });
  return learned;
}

/**
 * The middle of a long history is learned apart, and then stands as the prior for both its ends.
 * That middle seldom moves, so most answers find it already learned. The result is the same either way.
 */
export function learnHistory(
  model: Model,
  constraints: readonly Constraint[],
  mayChange: boolean,
): Learned {
  const changes = mayChange ? MOST_CHANGES : 0;
  const span = settledSpan(constraints);
  if (!span) return learnFrom(model, model, constraints, changes);
  const [from, to] = span;
  const { belief, constraintCount } = learnOnce(model, constraints.slice(from, to), changes);
  const oldest = constraintCount < to - from ? [] : constraints.slice(0, from);
  const ends = [...oldest, ...constraints.slice(to)];
  // The belief has taken in the stated directions already.
  const directed = model.directed.map(() => false);
  const start = { ...model, directed, prior: { ...model.prior, belief, rival: undefined } };
  const learned = learnFrom(model, start, ends, changes);
  return learned.constraintCount < ends.length
    ? learned
    : { ...learned, constraintCount: constraintCount + ends.length };
}
