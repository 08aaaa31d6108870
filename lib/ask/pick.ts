import { type Factors, subtract } from "../model/values.ts";
import type { Contest } from "../rank/contests.ts";
import type { Merit } from "./strategy.ts";

/** Whether two options of a contest may be asked about, given how they differ. */
export type Permit = (
  contest: number,
  first: number,
  second: number,
  difference: Factors,
) => boolean;

export interface Pick {
  readonly contest: number;
  readonly options: number[];
}

/** False where the options are alike, or where the stated directions already settle the answer. */
export function isOpen(difference: Factors, directed: readonly boolean[]): boolean {
  let gains = false;
  let loses = false;
  for (let k = 0; k < difference.length; k++) {
    if (difference[k] === 0) continue;
    if (!directed[k]) return true;
    if (difference[k] > 0) gains = true;
    else loses = true;
    if (gains && loses) return true;
  }
  return false;
}

/**
 * The permitted pair of highest merit, joined one at a time by the option whose pairs with those
 * have the most. It stays under `size` where no further option is permitted beside all of them.
 */
export function pickOptions(
  contests: readonly Contest[],
  merits: readonly Merit[],
  permit: Permit,
  size: number,
): Pick | undefined {
  const permits = (contest: number, first: number, second: number): boolean => {
    const { options } = contests[contest];
    return permit(contest, first, second, subtract(options[first], options[second]));
  };
  let best: Pick | undefined;
  let bestMerit = -Infinity;
  contests.forEach(({ options }, contest) => {
    const meritOf = merits[contest];
    for (let second = 1; second < options.length; second++) {
      for (let first = 0; first < second; first++) {
        const merit = meritOf(first, second);
        if (!(merit > bestMerit && permits(contest, first, second))) continue;
        best = { contest, options: [first, second] };
        bestMerit = merit;
      }
    }
  });
  if (!best) return undefined;
  const { contest, options: picked } = best;
  while (picked.length < size) {
    const joiner = [...contests[contest].options.keys()]
      .map((option) => ({
        option,
        merit: picked.reduce((total, each) => total + merits[contest](each, option), 0),
      }))
      .sort((left, right) => right.merit - left.merit)
      .find(({ option }) => picked.every((each) => permits(contest, each, option)));
    if (!joiner) break;
    picked.push(joiner.option);
  }
  return best;
}
