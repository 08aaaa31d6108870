// From a user's history to their fit, and the state that reports it.
import { type Progress, progressOf } from "../ask/progress.ts";
import { reviewAnswers } from "../learn/review.ts";
import { type Fit, historyConstraints } from "../learn/solve.ts";
import { fitUser } from "../learn/user.ts";
import type { Answer } from "../model/answers.ts";
import type { Constraint } from "../model/constraints.ts";
import type { Model } from "../model/model.ts";
import { describeScoring, describeWeights, thresholdOf } from "../model/weights.ts";
import { confidenceOf } from "../rank/confidence.ts";
import { importanceRanges } from "../rank/importance.ts";
import type { Subject } from "./subject.ts";

export interface LoggedUser {
  readonly id: string;
  readonly version: number;
  readonly answerCount: number;
  /** The model with the user's own prior. */
  readonly model: Model;
  /** The standing answers that learning reads, oldest first. */
  readonly history: readonly Answer[];
}

/** What is worth caching. */
export interface Solved {
  readonly fit: Fit;
  readonly progress: Progress;
}

export interface SolvedUser extends LoggedUser, Solved {
  /** Those of the history. */
  readonly constraints: readonly Constraint[];
}

/** `subject` is the model's default one. */
export function solveHistory(user: LoggedUser, subject: Subject, known?: Fit): SolvedUser {
  const { model, history } = user;
  const constraints = historyConstraints(model, history);
  const fit = known ?? fitUser(model, history, constraints);
  const progress = progressOf(model, history, confidenceOf(model, subject.constituents, fit));
  return { ...user, constraints, fit, progress };
}

export function stateOf({ model, version, answerCount, fit, progress }: SolvedUser) {
  return {
    version,
    answers: answerCount,
    ...progress,
    ...describeWeights(model, fit.weights),
    threshold: thresholdOf(model, fit),
    ...describeScoring(model),
  };
}

export function solutionOf(user: SolvedUser) {
  const { model, fit, constraints } = user;
  return {
    ...stateOf(user),
    ...reviewAnswers(model, fit.weights, constraints),
    importanceRange: importanceRanges(model, fit),
    verified: fit.verified,
  };
}
