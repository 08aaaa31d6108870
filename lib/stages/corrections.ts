// What a user's answers ask of one layout, beside what they teach.
import type { Answer } from "../answers/index.ts";
import type { Correction } from "../layout/corrections.ts";
import type { Size } from "../layout/definition.ts";
import { type Context, chancesOf } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import type { SeenOption } from "../model/options.ts";

interface Situation {
  readonly layout: string;
  readonly screen: Size;
  /** The layout's own, which an override that names no screen was made on. */
  readonly usualScreen: Size;
  readonly context: Context | undefined;
}

type WholeScreen = Extract<SeenOption, { whole: true }>;

/**
 * The screen that was chosen in a follow-up, with the id of its critique. Where the options came
 * back without their `shows`, as release 0.1 logged them, that is the answer just before.
 */
function chosenScreen(
  answer: Answer,
  previous: Answer | undefined,
): [string, WholeScreen] | undefined {
  const screen =
    answer.type === "choice" && answer.chosen !== null && answer.options[answer.chosen];
  if (!screen || !("whole" in screen)) return undefined;
  if (screen.shows) return [screen.shows.critique, screen];
  if (previous?.type !== "critique") return undefined;
  const ids = [previous.before.id, previous.after.id];
  return answer.options.every(({ id }) => ids.includes(id)) ? [previous.id, screen] : undefined;
}

/**
 * Newest first. An override stands on every screen of its context, unless the user then chose the
 * old screen. Whichever screen they chose stands too, at the size that they saw it in.
 */
export function standingCorrections(
  { contexts }: Model,
  history: readonly Answer[],
  { layout, screen, usualScreen, context }: Situation,
): Correction[] {
  const keyOf = (given: Context | undefined): string =>
    String(contexts.map((each) => chancesOf(each, given)));
  const here = keyOf(context);
  const verdicts = new Map<string, WholeScreen>();
  history.forEach((answer, at) => {
    const verdict = chosenScreen(answer, history[at - 1]);
    if (verdict) verdicts.set(...verdict);
  });
  const corrections: Correction[] = [];
  let hasScreen = false;
  for (const answer of history.toReversed()) {
    if (answer.type !== "critique" || answer.layout !== layout) continue;
    if (answer.context && keyOf(answer.context) !== here) continue;
    const { id, node = "", before, after, screen: seen = usualScreen } = answer;
    const chosen = verdicts.get(id);
    if (chosen?.id !== before.id) corrections.push({ id, choices: { [node]: after.id ?? "" } });
    if (!chosen?.shows || hasScreen || seen.width !== screen.width || seen.height !== screen.height)
      continue;
    corrections.push({ id, choices: chosen.shows.choices, isScreen: true });
    hasScreen = true;
  }
  return corrections;
}
