import type { Vector } from "../../math/vector.ts";
import { conditionedPositions, MOST_CONDITIONED } from "./conditioned.ts";
import { enumeratedPositions, MOST_ENUMERATED } from "./enumerated.ts";
import { sampledPositions } from "./sampled.ts";

/**
 * The paper's Figure 2, averaged over the orders and divided by n - 1. Its entry (i, j) is the mean
 * position of attribute i less that of j, so n mean positions give the whole matrix.
 */
export function swapDistanceMatrix(columns: readonly Vector[]): number[][] {
  const matrix = columns.map((_, row) => columns.map((_, column) => Number(row === column)));
  // An attribute with no known value has no sum, so it takes no position.
  const ranked = columns
    .map((_, attribute) => attribute)
    .filter((attribute) => columns[attribute].some((value) => !Number.isNaN(value)));
  if (ranked.length < 2) return matrix;
  const positions = meanPositions(ranked.map((attribute) => fillUnknown(columns[attribute])));
  for (let row = 0; row < ranked.length; row++) {
    for (let column = 0; column < ranked.length; column++) {
      if (row === column) continue;
      const distance = positions[row] - positions[column];
      matrix[ranked[row]][ranked[column]] = distance / (ranked.length - 1);
    }
  }
  return matrix;
}

function meanPositions(columns: readonly Vector[]): Vector {
  const items = columns[0].length;
  if (items <= MOST_ENUMERATED) return enumeratedPositions(columns);
  return items <= MOST_CONDITIONED ? conditionedPositions(columns) : sampledPositions(columns);
}

/** The mean of the known values moves the attribute's expected sum neither up nor down. */
function fillUnknown(column: Vector): Vector {
  let total = 0;
  let known = 0;
  for (let item = 0; item < column.length; item++) {
    if (Number.isNaN(column[item])) continue;
    total += column[item];
    known++;
  }
  if (known === column.length) return column;
  return column.map((value) => (Number.isNaN(value) ? total / known : value));
}
