import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import { answerConstraints, type Constraint } from "../model/constraints.ts";
import type { Model } from "../model/model.ts";
import { type Fit, learnMaxMargin } from "./max-margin/learner.ts";

/** Part of every cache key. Raise it with any change that gives the same answers other weights. */
export const ALGORITHM_VERSION = 1;

/** The constraints of the newest answers that fit the limit. A history runs from oldest to newest. */
export function historyConstraints(model: Model, history: readonly Answer[]): Constraint[] {
  const constraints: Constraint[] = [];
  for (const answer of history.toReversed()) {
    const next = answerConstraints(model, answer);
    if (constraints.length + next.length > LIMITS.constraints) break;
    constraints.push(...next.reverse());
  }
  return constraints.reverse();
}

/** A user's weights: a function of the model and the constraints alone. */
export function solve(model: Model, constraints: readonly Constraint[]): Fit {
  return learnMaxMargin(model, constraints);
}
