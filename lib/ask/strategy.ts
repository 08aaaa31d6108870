import type { Random } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import type { Constraint } from "../model/constraints.ts";
import type { Factors } from "../model/values.ts";

/** What is known of the user when a question is picked. */
export interface Knowledge {
  readonly weights: Vector;
  readonly constraints: readonly Constraint[];
}

/** How much it is worth to ask about two options that differ in this way. Never negative. */
export type Merit = (difference: Factors) => number;

export type Strategy = (knowledge: Knowledge, random: Random) => Merit;
