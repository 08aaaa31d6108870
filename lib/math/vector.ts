export type Vector = Float64Array;

export function dot(left: Vector, right: Vector): number {
  let total = 0;
  for (let k = 0; k < left.length; k++) total += left[k] * right[k];
  return total;
}

export function largestMagnitude(vector: Vector): number {
  let largest = 0;
  for (let k = 0; k < vector.length; k++) largest = Math.max(largest, Math.abs(vector[k]));
  return largest;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let k = 0; k < values.length; k++) total += values[k];
  return total;
}

/** Lexicographic order. */
export function compareVectors(left: Vector, right: Vector): number {
  for (let k = 0; k < left.length; k++) if (left[k] !== right[k]) return left[k] - right[k];
  return 0;
}
