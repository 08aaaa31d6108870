import type { Random } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import type { Factors } from "../model/features.ts";
import type { Estimate } from "../rank/projection.ts";
import type { Shortlist, Shortlists } from "../rank/shortlist.ts";
import { countSteps } from "../work.ts";

/** What is known of the user when a question is picked. */
export interface Knowledge extends Estimate, Pick<Shortlists, "scores"> {
  readonly constraints: readonly { readonly difference: Factors }[];
  /** How many of the weights are those of attributes' factors. */
  readonly factors: number;
}

/** Writes how much it is worth to ask about one option of a list, beside each of the first few. */
export type Merit = (option: number, merits: Vector) => void;

export function pairByPair(meritOf: (first: number, second: number) => number): Merit {
  return (option, merits) => {
    countSteps(30 * merits.length);
    for (let other = 0; other < merits.length; other++) merits[other] = meritOf(option, other);
  };
}

/** Gives a merit for each list. A list may have one option more than it has rows: "none of these". */
export type Strategy = (
  lists: readonly Shortlist[],
  knowledge: Knowledge,
  random: Random,
) => Merit[];
