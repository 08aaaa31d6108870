// A user, as every stage takes them.
import { type Answer, shownOptions } from "../answers/index.ts";
import { type Progress, progressOf } from "../ask/progress.ts";
import { trustIn } from "../ask/sides.ts";
import { type Contents, type Source, sourceOf } from "../candidates/source.ts";
import type { Fit } from "../learn/solve.ts";
import { LIMITS } from "../limits.ts";
import type { Context } from "../model/context.ts";
import { confidenceOf } from "../rank/confidence.ts";

export interface LoggedUser {
  readonly id: string;
  readonly version: number;
  readonly answerCount: number;
  /** The standing answers that learning reads, oldest first. */
  readonly history: readonly Answer[];
}

export interface FittedUser extends LoggedUser {
  readonly fit: Fit;
}

export interface SolvedUser extends FittedUser {
  /** Over the model's default candidates. */
  readonly progress: Progress;
}

/** The newest answers, and apart from them the newest skips, so that skips push no answer out. */
export function learningWindow(standing: readonly Answer[]): Answer[] {
  const room = { answers: LIMITS.historyAnswers as number, skips: LIMITS.historySkips as number };
  return standing
    .toReversed()
    .filter(({ type }) => room[type === "skip" ? "skips" : "answers"]-- > 0)
    .reverse();
}

/** For `unseen`. */
export function seenBy({ history }: Pick<LoggedUser, "history">): () => string[] {
  return () => history.flatMap(shownOptions).flatMap(({ id }) => id ?? []);
}

export function progressOn(
  contents: Contents,
  user: FittedUser,
  source: Source = sourceOf(contents, {}, seenBy(user)),
  context?: Context,
): Progress {
  const { model, catalog } = contents;
  const confidence =
    trustIn(user.id, user.history) * confidenceOf(model, source, user.fit, context);
  return progressOf(model, user.history, confidence, catalog.size);
}
