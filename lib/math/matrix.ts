// Square matrices are row-major Float64Arrays. Their size is that of the vector beside them.
import { countSteps } from "../work.ts";
import { createVectors, type Vector } from "./vector.ts";

export type Matrix = Float64Array;

// Both products take four rows at a time, which shares their loads and doubles their speed.

/** For a symmetric matrix. Skips runs of zeros in the vector, so a sparse one costs O(size). */
export function multiply(
  matrix: Matrix,
  vector: Vector,
  result: Vector = new Float64Array(vector.length),
): Vector {
  const size = vector.length;
  result.fill(0);
  countSteps((size * size) / 2);
  let row = 0;
  for (; row + 4 <= size; row += 4) {
    const first = vector[row];
    const second = vector[row + 1];
    const third = vector[row + 2];
    const fourth = vector[row + 3];
    if (first === 0 && second === 0 && third === 0 && fourth === 0) continue;
    for (let k = 0, at = row * size; k < size; k++, at++) {
      result[k] +=
        first * matrix[at] +
        second * matrix[at + size] +
        (third * matrix[at + 2 * size] + fourth * matrix[at + 3 * size]);
    }
  }
  for (; row < size; row++) {
    const entry = vector[row];
    if (entry !== 0) for (let k = 0; k < size; k++) result[k] += entry * matrix[row * size + k];
  }
  return result;
}

export function multiplyEach(matrix: Matrix, vectors: readonly Vector[]): Vector[] {
  return createVectors(vectors.length, vectors[0].length).map((result, index) =>
    multiply(matrix, vectors[index], result),
  );
}

/** Adds `scale * vector * vector^T`. */
export function addOuter(matrix: Matrix, vector: Vector, scale: number): void {
  const size = vector.length;
  countSteps(size * size);
  let row = 0;
  for (; row + 4 <= size; row += 4) {
    const first = scale * vector[row];
    const second = scale * vector[row + 1];
    const third = scale * vector[row + 2];
    const fourth = scale * vector[row + 3];
    if (first === 0 && second === 0 && third === 0 && fourth === 0) continue;
    for (let k = 0, at = row * size; k < size; k++, at++) {
      const entry = vector[k];
      matrix[at] += first * entry;
      matrix[at + size] += second * entry;
      matrix[at + 2 * size] += third * entry;
      matrix[at + 3 * size] += fourth * entry;
    }
  }
  for (; row < size; row++) {
    const entry = scale * vector[row];
    if (entry !== 0) for (let k = 0; k < size; k++) matrix[row * size + k] += entry * vector[k];
  }
}

export function diagonal(matrix: Matrix): Vector {
  const size = Math.sqrt(matrix.length);
  return Float64Array.from({ length: size }, (_, k) => matrix[k * (size + 1)]);
}
