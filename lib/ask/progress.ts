import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import type { Model } from "../model/model.ts";

export const DONE_REASONS = ["confident", "skipping", "asked-enough", "nothing-left"] as const;

export interface Progress {
  readonly confidence: number;
  /** Advice to stop asking. */
  readonly done: boolean;
  readonly doneBecause?: (typeof DONE_REASONS)[number];
}

const DEFAULT_DONE_AT = 0.95;
/** Skips in a row: the first advises stopping, and the second ends the questions. */
const SKIPS = { done: 5, end: 30 };
/** Three to four times what a simulated user who slips needs to become confident. */
const ENOUGH = { answers: 24, perFactor: 2 };

function skipsInARow(history: readonly Answer[]): number {
  return history.length - 1 - history.findLastIndex(({ type }) => type !== "skip");
}

export function progressOf(model: Model, history: readonly Answer[], confidence: number): Progress {
  const stop = (doneBecause: Progress["doneBecause"]): Progress => ({
    confidence,
    done: true,
    doneBecause,
  });
  if (confidence >= (model.definition.doneAt ?? DEFAULT_DONE_AT)) return stop("confident");
  if (skipsInARow(history) >= SKIPS.done) return stop("skipping");
  const asked = history.filter((answer) => "options" in answer).length;
  if (asked >= ENOUGH.answers + ENOUGH.perFactor * model.factorCount) return stop("asked-enough");
  return { confidence, done: false };
}

/** Once the history has begun to forget, a skipped question could return, so none is asked. */
export function questionsHaveEnded(history: readonly Answer[], answerCount: number): boolean {
  return answerCount > LIMITS.historyAnswers || skipsInARow(history) >= SKIPS.end;
}
