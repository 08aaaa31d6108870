import type { Random } from "../math/random.ts";
import type { Factors } from "../model/features.ts";
import type { Estimate } from "../rank/projection.ts";
import type { Shortlist } from "../rank/shortlist.ts";

/** What is known of the user when a question is picked. */
export interface Knowledge extends Estimate {
  readonly constraints: readonly { readonly difference: Factors }[];
  /** How many of the weights are those of attributes' factors. */
  readonly factors: number;
}

/** How much it is worth to ask about two options of a list. */
export type Merit = (first: number, second: number) => number;

/** Gives a merit for each list. A list may have one option more than it has rows: "none of these". */
export type Strategy = (
  lists: readonly Shortlist[],
  knowledge: Knowledge,
  random: Random,
) => Merit[];
