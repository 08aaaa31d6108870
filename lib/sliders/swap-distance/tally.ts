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

/** With more, one order moves the attributes too far for an insertion sort alone. */
const FEW_ATTRIBUTES = 48;

/** Sorts `order` roughly, in O(n): into n even bins of the sums, each in the order that it had. */
function createBinner(order: Int32Array): (sums: Vector) => void {
  const { length } = order;
  const [bins, before, starts] = [0, 0, 1].map((more) => new Int32Array(length + more));
  return (sums) => {
    let least = Infinity;
    let most = -Infinity;
    for (let k = 0; k < length; k++) {
      if (sums[k] < least) least = sums[k];
      if (sums[k] > most) most = sums[k];
    }
    const scale = (length - 1) / (most - least || 1);
    starts.fill(0);
    for (let k = 0; k < length; k++) {
      bins[k] = (sums[k] - least) * scale;
      starts[bins[k] + 1]++;
    }
    for (let k = 1; k < length; k++) starts[k] += starts[k - 1];
    before.set(order);
    for (let k = 0; k < length; k++) order[starts[bins[before[k]]]++] = before[k];
  };
}

export function createTally(attributes: number): Tally {
  const totals = new Float64Array(attributes);
  const ascending = Int32Array.from(totals.keys());
  const presort = attributes > FEW_ATTRIBUTES ? createBinner(ascending) : undefined;
  let orders = 0;
  return {
    add(sums: Vector): void {
      presort?.(sums);
      let moves = 0;
      // Insertion sort from the last result, which neighbouring orders barely change.
      for (let next = 1; next < attributes; next++) {
        const attribute = ascending[next];
        const sum = sums[attribute];
        let slot = next;
        for (; slot > 0 && sums[ascending[slot - 1]] > sum; slot--) {
          ascending[slot] = ascending[slot - 1];
        }
        ascending[slot] = attribute;
        moves += next - slot;
      }
      countSteps(30 * attributes + 3 * moves);
      for (let start = 0, end = 1; start < attributes; start = end++) {
        while (end < attributes && sums[ascending[end]] - sums[ascending[start]] <= TIE) end++;
        for (let slot = start; slot < end; slot++) totals[ascending[slot]] += (start + end - 1) / 2;
      }
      orders++;
    },
    meanPositions: (): Vector => totals.map((total) => total / orders),
  };
}
