import { countSteps } from "../work.ts";
import type { Vector } from "./vector.ts";

/** A pivot this far below its diagonal entry is rounding error, and may even be negative. */
const SMALLEST_PIVOT = 1e-14;

/** Overwrites the lower triangle of a positive definite, row-major matrix with its factor. O(n^3). */
export function factorCholesky(matrix: Vector, size: number): void {
  countSteps(size ** 3 / 6);
  for (let row = 0; row < size; row++) {
    const rowStart = row * size;
    const floor = SMALLEST_PIVOT * matrix[rowStart + row];
    for (let column = 0; column <= row; column++) {
      const columnStart = column * size;
      let value = matrix[rowStart + column];
      for (let k = 0; k < column; k++) value -= matrix[rowStart + k] * matrix[columnStart + k];
      matrix[rowStart + column] =
        column < row ? value / matrix[columnStart + column] : Math.sqrt(Math.max(value, floor));
    }
  }
}

/** Overwrites `vector` with the solution of `matrix * x = vector`, given the factor. O(n^2). */
export function solveCholesky(factor: Vector, vector: Vector): void {
  const size = vector.length;
  for (let row = 0; row < size; row++) {
    let value = vector[row];
    for (let k = 0; k < row; k++) value -= factor[row * size + k] * vector[k];
    vector[row] = value / factor[row * size + row];
  }
  for (let row = size - 1; row >= 0; row--) {
    const value = vector[row] / factor[row * size + row];
    vector[row] = value;
    for (let k = 0; k < row; k++) vector[k] -= factor[row * size + k] * value;
  }
}
