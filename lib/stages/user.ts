// A user, as every stage takes them.
import { type Answer, shownOptions } from "../answers/index.ts";
import { type Progress, progressOf } from "../ask/progress.ts";
import { trustIn } from "../ask/sides.ts";
import { type Contents, type Source, sourceOf } from "../candidates/source.ts";
import type { Fit } from "../learn/solve.ts";
import { LIMITS } from "../limits.ts";
import type { Context } from "../model/context.ts";
import { confidenceOf } from "../rank/confidence.ts";

/** An item that a standing answer is about. */
export interface Seen {
  readonly id: string;
  /** Truthy where it was shown alone. */
  readonly isCard: boolean | number;
}

export interface LoggedUser {
  readonly id: string;
  readonly version: number;
  readonly answerCount: number;
  /** The standing answers that learning reads, oldest first. */
  readonly history: readonly Answer[];
  /** At least the items of the answers before the history. Only what `readsOlder` needs them. */
  readonly older?: readonly Seen[];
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

export function seenIn(answers: readonly Answer[]): Seen[] {
  return answers.flatMap((answer) =>
    shownOptions(answer).flatMap(({ id }, _, { length }) =>
      id === undefined ? [] : { id, isCard: length === 1 },
    ),
  );
}

export function readsOlder({ unseen, size }: { unseen?: boolean; size?: number }): boolean {
  return unseen === true || size === 1;
}

/** The ids that `unseen` leaves out or, with `cardsOnly`, those that are not offered as cards again. */
export function seenBy(
  { history, older = [] }: Pick<LoggedUser, "history" | "older">,
  cardsOnly = false,
): () => string[] {
  return () =>
    [...older, ...seenIn(history)].filter(({ isCard }) => isCard || !cardsOnly).map(({ id }) => id);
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
