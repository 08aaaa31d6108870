import type { Shortlist } from "../rank/shortlist.ts";
import { countSteps } from "../work.ts";
import type { Pair } from "./asked.ts";
import type { Merit } from "./strategy.ts";

/** Whether two options of a list may be asked about. */
export type Permit = (list: number, first: number, second: number) => boolean;

export interface Pick {
  readonly list: number;
  readonly options: number[];
}

/** False where the options are alike, or where the stated directions already settle the answer. */
export function isOpen({ difference, marks }: Pair, directed: readonly boolean[]): boolean {
  let gains = false;
  let loses = false;
  for (let k = 0; k < directed.length; k++) {
    if (difference[k] === 0) continue;
    if (!directed[k]) return true;
    if (difference[k] > 0) gains = true;
    else loses = true;
    if (gains && loses) return true;
  }
  return marks !== 0;
}

/**
 * The permitted pair of highest merit, joined one at a time by the option whose pairs with those have the
 * most. It stays under `size` where no further option is permitted beside all of them. For a `size` of 1,
 * each option is paired with the last one of its list, which is "none of these".
 */
export function pickOptions(
  lists: readonly Shortlist[],
  merits: readonly Merit[],
  permit: Permit,
  size: number,
): Pick | undefined {
  let best: Pick | undefined;
  let bestMerit = -Infinity;
  const countOf = (list: number): number => lists[list].sampleFrom ?? lists[list].rows.length;
  lists.forEach(({ rows }, list) => {
    const [meritOf, count] = [merits[list], countOf(list)];
    const [from, to] = size === 1 ? [rows.length, rows.length + 1] : [1, count];
    countSteps(20 * (to - from) * count);
    for (let second = from; second < to; second++) {
      for (let first = 0; first < Math.min(second, count); first++) {
        const merit = meritOf(first, second);
        if (!(merit > bestMerit && permit(list, first, second))) continue;
        best = { list, options: [first, second] };
        bestMerit = merit;
      }
    }
  });
  if (!best) return undefined;
  const { list, options: picked } = best;
  while (picked.length < size) {
    const joiner = Array.from({ length: countOf(list) }, (_, option) => ({
      option,
      merit: picked.reduce((total, each) => total + merits[list](each, option), 0),
    }))
      .sort((left, right) => right.merit - left.merit)
      .find(({ option }) => picked.every((each) => permit(list, each, option)));
    if (!joiner) break;
    picked.push(joiner.option);
  }
  return best;
}
