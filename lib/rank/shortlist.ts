import { type Random, randomIndex } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import { bestRows } from "./scores.ts";

/** Every pair of a shortlist is weighed, so its square bounds the work of picking a question. */
export const SHORTLIST = 100;
export const LEADERS = 50;

/** All the rows of a small catalog. Of a large one, the present leaders and then a sample of the rest. */
export function shortlistRows(scores: Vector, random: Random): number[] {
  if (scores.length <= SHORTLIST) return [...scores.keys()];
  const rows = new Set(bestRows(scores, LEADERS));
  while (rows.size < SHORTLIST) rows.add(randomIndex(scores.length, random));
  return [...rows];
}
