// Which part of a long history is learned once, and kept from one answer to the next.
import type { Constraint } from "./constraints.ts";

/** Constraints, and constraints times factors squared. Below either, learning it all is quick. */
const LONG = { constraints: 200, work: 1e6 };
/** The mean number of answers from one boundary to the next. */
const SPACING = 24;
/** The newest constraints stay outside, so that a recent change of mind is found among them. */
const RECENT = 64;

/** By an answer's own content, so that boundaries stay put as the oldest answers drop out. */
function isBoundary(
  { difference, answer }: Constraint,
  at: number,
  all: readonly Constraint[],
): boolean {
  if (at === 0 || all[at - 1].answer === answer) return false;
  let digest = 0;
  for (let k = 0; k < difference.length; k++) digest += difference[k] * Math.sin(k + 1);
  return Math.abs(digest * 1e6) % SPACING < 1;
}

/** A function of the constraints alone. */
export function settledSpan(
  constraints: readonly Constraint[],
): [from: number, to: number] | undefined {
  const count = constraints.length;
  if (count < LONG.constraints || count * constraints[0].difference.length ** 2 < LONG.work)
    return undefined;
  const from = constraints.findIndex(isBoundary);
  const to = constraints.findLastIndex(
    (each, at) => at <= count - RECENT && isBoundary(each, at, constraints),
  );
  return from < to ? [from, to] : undefined;
}
