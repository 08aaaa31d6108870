// Which option goes on which side. People favour the first, so nothing about an option may decide it.
import type { Answer } from "../answers/index.ts";
import { seededRandom, shuffle } from "../math/random.ts";

type Shown = { readonly id?: string | undefined; readonly values: object };

function keyOf({ id, values }: Shown): string {
  return id ?? JSON.stringify(values);
}

/** By the user and the options alone, so that an answer shows whether it kept their order. */
export function inServedOrder<Option extends Shown>(
  user: string,
  options: readonly Option[],
): Option[] {
  const sorted = options.toSorted((left, right) => (keyOf(left) < keyOf(right) ? -1 : 1));
  return shuffle(sorted, seededRandom([user, ...sorted.map(keyOf)].join("\0")));
}

/** One honest user in eight starts with the first run, and one in 64 is in the second at any time. */
const USUAL_RUN = { first: 4, later: 7 };

/**
 * How far the newest choices can be trusted to be about the options: it halves with each further
 * tap on the same side. An app that reports its own choices, winner first, keeps no served order.
 */
export function trustIn(user: string, history: readonly Answer[]): number {
  const run = new Set<string>();
  let usual = USUAL_RUN.first;
  let side: number | null | undefined;
  for (const answer of history.toReversed()) {
    if (answer.type === "skip") continue;
    if (answer.type !== "choice" || answer.chosen === null) break;
    const { options, chosen } = answer;
    side ??= chosen;
    if (chosen !== side) usual = USUAL_RUN.later;
    if (chosen !== side || inServedOrder(user, options).some((each, at) => each !== options[at]))
      break;
    run.add(String(options.map(keyOf)));
  }
  return 0.5 ** Math.max(0, run.size - usual);
}
