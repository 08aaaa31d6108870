import { addScaled, createVectors, largest } from "../math/vector.ts";
import { bestPlaces } from "../rank/scores.ts";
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

/** Good pairs share their options, so few more are found after this many of a list's options. */
export const QUICK_SEARCH = 10;

interface Best {
  readonly options: number[];
  readonly merit: number;
}

/**
 * Weighs all the pairs of one option, and then those of the option in the best pair so far that has
 * not had its turn. It ends after `turns` of them, or goes on until some pair is permitted.
 */
function searchList(
  meritsOf: Merit,
  count: number,
  first: number,
  turns: number,
  permit: (first: number, second: number) => boolean,
  floor: number,
): Best | undefined {
  const [merits, promise] = createVectors(2, count);
  promise.fill(-Number.MAX_VALUE);
  let best: Best | undefined;
  for (let option = first, turn = 0; turn < count; turn++) {
    countSteps(20 * count);
    meritsOf(option, merits);
    // An option that has had its turn.
    promise[option] = -Infinity;
    for (let other = 0; other < count; other++) {
      if (promise[other] === -Infinity) continue;
      const merit = merits[other];
      if (merit > promise[other]) promise[other] = merit;
      if (merit > (best?.merit ?? floor) && permit(other, option))
        best = { options: [other, option], merit };
    }
    if (first >= count || (turn + 1 >= turns && (best || floor > -Infinity))) break;
    option = promise.indexOf(largest(promise));
  }
  return best;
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
  turns: number,
): Pick | undefined {
  const countOf = (list: number): number => lists[list].sampleFrom ?? lists[list].rows.length;
  let best: (Best & Pick) | undefined;
  for (const [list, { rows }] of lists.entries()) {
    const [first, floor] = [size === 1 ? rows.length : 0, best?.merit ?? -Infinity];
    const permitted = (left: number, right: number): boolean => permit(list, left, right);
    const found = searchList(merits[list], countOf(list), first, turns, permitted, floor);
    if (found) best = { ...found, list };
  }
  if (!best || size <= 2) return best;
  const { list, options: picked } = best;
  const [row, totals] = createVectors(2, countOf(list));
  for (let added = 0; picked.length < size; ) {
    for (; added < picked.length; added++) {
      merits[list](picked[added], row);
      addScaled(totals, row, 1);
    }
    const joiner = bestPlaces(totals, totals.length).find((option) =>
      picked.every((each) => permit(list, each, option)),
    );
    if (joiner === undefined) break;
    picked.push(joiner);
  }
  return best;
}
