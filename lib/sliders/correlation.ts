import type { Vector } from "../math/vector.ts";
import { countSteps } from "../work.ts";

/** Spearman's rank correlation. O(n m log m + n^2 m) for n attributes and m items. */
export function correlationMatrix(columns: readonly Vector[]): number[][] {
  const ranks = columns.map(centredRanks);
  for (const { length } of ranks) countSteps(length * (15 * Math.log2(length + 1) + ranks.length));
  const squares = ranks.map((each) => rankProduct(each, each));
  const matrix = columns.map((_, row) => columns.map((_, column) => Number(row === column)));
  for (let row = 0; row < ranks.length; row++) {
    for (let column = 0; column < row; column++) {
      const scale = Math.sqrt(squares[row] * squares[column]);
      if (scale === 0) continue;
      const correlation = rankProduct(ranks[row], ranks[column]) / scale;
      matrix[row][column] = correlation;
      matrix[column][row] = correlation;
    }
  }
  return matrix;
}

/**
 * The known values below each one, less those above it. That is twice its distance from the middle
 * rank, and a whole number even with ties, so it takes half the memory of a double.
 * An unknown value takes the middle rank, where it speaks neither for a trade-off nor against one.
 */
function centredRanks(column: Vector): Int32Array {
  // A typed array sorts NaN last.
  const sorted = column.toSorted();
  const known = sorted.findLastIndex((value) => !Number.isNaN(value)) + 1;
  const rankAt = new Int32Array(known);
  for (let start = 0, end = 1; start < known; start = end++) {
    while (end < known && sorted[end] === sorted[start]) end++;
    rankAt[start] = start - (known - end);
  }
  const ranks = new Int32Array(column.length);
  for (let item = 0; item < column.length; item++) {
    if (!Number.isNaN(column[item])) ranks[item] = rankAt[firstIndex(sorted, column[item])];
  }
  return ranks;
}

function firstIndex(sorted: Vector, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Exact up to 300,000 items, where m^3 / 3 outgrows the whole numbers of a double. */
function rankProduct(left: Int32Array, right: Int32Array): number {
  let total = 0;
  for (let item = 0; item < left.length; item++) total += left[item] * right[item];
  return total;
}
