import type { Matrix } from "./coupling.ts";

export interface Move {
  /** A row of the matrix. */
  readonly attribute: number;
  readonly delta: number;
}

/** The paper's tau. Its beta is left out, since it cancels when the rows are normalized. */
const DECAY_LENGTH = 1;

/**
 * The paper's P = R - R * S': a slider stops following those that are moved close to it in time.
 * The moves come oldest first. O(k n + n^2) for k moves and n attributes.
 */
export function personalMatrix(tradeoffs: Matrix, moves: readonly Move[]): number[][] {
  const size = tradeoffs.length;
  const decay = Math.exp(-1 / (moves.length * DECAY_LENGTH));
  const reactions = tradeoffs.map(() => new Float64Array(size));
  // An exponential decay factors into steps, so one pass each way covers every pair of moves.
  for (const pass of [moves, moves.toReversed()]) {
    const nearness = new Float64Array(size);
    for (const { attribute, delta } of pass) {
      for (let other = 0; other < size; other++) {
        nearness[other] *= decay;
        if (other !== attribute) reactions[attribute][other] += Math.abs(delta) * nearness[other];
      }
      nearness[attribute] += 1;
    }
  }
  return tradeoffs.map((row, attribute) => {
    const total = reactions[attribute].reduce((sum, reaction) => sum + reaction, 0);
    if (total === 0) return [...row];
    return row.map((entry, other) => entry - entry * (reactions[attribute][other] / total));
  });
}
