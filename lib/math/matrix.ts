// Square matrices are row-major Float64Arrays. Their size is that of the vector beside them.
import type { Vector } from "./vector.ts";

export type Matrix = Float64Array;

/** For a symmetric matrix. Skips the vector's zeros, so a sparse one costs O(size). */
export function multiply(
  matrix: Matrix,
  vector: Vector,
  result: Vector = new Float64Array(vector.length),
): Vector {
  const size = vector.length;
  result.fill(0);
  for (let row = 0; row < size; row++) {
    const entry = vector[row];
    if (entry === 0) continue;
    for (let k = 0, index = row * size; k < size; k++, index++) result[k] += entry * matrix[index];
  }
  return result;
}

/** Adds `scale * vector * vector^T`. */
export function addOuter(matrix: Matrix, vector: Vector, scale: number): void {
  const size = vector.length;
  for (let row = 0; row < size; row++) {
    const entry = scale * vector[row];
    if (entry === 0) continue;
    for (let k = 0, index = row * size; k < size; k++, index++) matrix[index] += entry * vector[k];
  }
}

export function diagonal(matrix: Matrix): Vector {
  const size = Math.sqrt(matrix.length);
  return Float64Array.from({ length: size }, (_, k) => matrix[k * (size + 1)]);
}
