import type { Random } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import type { Belief } from "../model/prior.ts";
import type { Factors } from "../model/values.ts";
import type { Contest } from "../rank/contests.ts";

/** What is known of the user when a question is picked. */
export interface Knowledge {
  readonly weights: Vector;
  readonly belief: Belief;
  readonly constraints: readonly { readonly difference: Factors }[];
}

/** How much it is worth to ask about two options of a contest. */
export type Merit = (first: number, second: number) => number;

/** Gives a merit for each contest. */
export type Strategy = (
  contests: readonly Contest[],
  knowledge: Knowledge,
  random: Random,
) => Merit[];
