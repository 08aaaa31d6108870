import type { Vector } from "../../math/vector.ts";
import { countSteps } from "../../work.ts";

/** Sums this close are equal. Rounding over 100,000 values in [0, 1] stays below a tenth of it. */
export const TIE = 1e-9;

/** The paper names no decay function. This is 1 / place, for an index that counts from 0. */
export function decay(index: number): number {
  return 1 / (index + 1);
}

export interface Tally {
  /** Takes the sums of one order of the items. Equal sums share the mean of their positions. */
  add(sums: Vector): void;
  /** From 0, for an attribute whose sum is always the smallest. */
  meanPositions(): Vector;
}

export function createTally(attributes: number): Tally {
  const totals = new Float64Array(attributes);
  const ascending = Int32Array.from(totals.keys());
  let orders = 0;
  return {
    add(sums: Vector): void {
      countSteps(attributes * (20 + attributes / 2));
      // Insertion sort from the last result, which neighbouring orders barely change.
      for (let next = 1; next < attributes; next++) {
        const attribute = ascending[next];
        const sum = sums[attribute];
        let slot = next;
        for (; slot > 0 && sums[ascending[slot - 1]] > sum; slot--) {
          ascending[slot] = ascending[slot - 1];
        }
        ascending[slot] = attribute;
      }
      for (let start = 0, end = 1; start < attributes; start = end++) {
        while (end < attributes && sums[ascending[end]] - sums[ascending[start]] <= TIE) end++;
        for (let slot = start; slot < end; slot++) totals[ascending[slot]] += (start + end - 1) / 2;
      }
      orders++;
    },
    meanPositions: (): Vector => totals.map((total) => total / orders),
  };
}
