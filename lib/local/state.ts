// From a log to a fit, and the state that reports it.
import { type Progress, progressOf } from "../ask/progress.ts";
import { reviewAnswers } from "../learn/review.ts";
import { type Fit, historyConstraints } from "../learn/solve.ts";
import { fitUser } from "../learn/user.ts";
import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import type { Constraint } from "../model/constraints.ts";
import { describeScoring, describeWeights, thresholdOf } from "../model/weights.ts";
import { confidenceOf } from "../rank/confidence.ts";
import { importanceRanges } from "../rank/importance.ts";
import type { Contents } from "./contents.ts";
import { type Entry, standingAnswers } from "./log.ts";
import { subjectOf } from "./subject.ts";
import type { State, User } from "./types.ts";

export interface SolvedUser extends Contents {
  readonly id: string;
  readonly entries: readonly Entry[];
  readonly answerCount: number;
  /** The standing answers that learning reads, oldest first. */
  readonly history: readonly Answer[];
  readonly constraints: readonly Constraint[];
  readonly fit: Fit;
  readonly progress: Progress;
}

export function solveLog(contents: Contents, id: string, entries: readonly Entry[]): SolvedUser {
  const { model } = contents;
  const standing = standingAnswers(entries);
  const history = standing.slice(-LIMITS.historyAnswers);
  const constraints = historyConstraints(model, history);
  const fit = fitUser(model, history, constraints);
  const confidence = confidenceOf(model, subjectOf(contents).constituents, fit);
  const solved = { constraints, fit, progress: progressOf(model, history, confidence) };
  return { ...contents, id, entries, answerCount: standing.length, history, ...solved };
}

/** The API's types stop weights at the depth that they reach, and the model's do not: hence the cast. */
export function stateOf({ model, entries, answerCount, fit, progress }: SolvedUser): State {
  const undos = entries.length - answerCount;
  return {
    version: entries.length + undos,
    answers: answerCount,
    ...progress,
    ...describeWeights(model, fit.weights),
    threshold: thresholdOf(model, fit),
    ...describeScoring(model),
  } as State;
}

export function solutionOf(user: SolvedUser): ReturnType<User["solve"]> {
  const { model, fit, constraints } = user;
  return {
    ...stateOf(user),
    ...reviewAnswers(model, fit.weights, constraints),
    importanceRange: importanceRanges(model, fit),
    verified: fit.verified,
  };
}
