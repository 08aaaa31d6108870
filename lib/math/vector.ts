import { countSteps } from "../work.ts";

export type Vector = Float64Array;

/** Zeroed, in one buffer: allocating each on its own would cost more than most uses of them. */
export function createVectors(count: number, size: number): Vector[] {
  countSteps(count * (100 + 10 * size));
  const buffer = new ArrayBuffer(count * size * Float64Array.BYTES_PER_ELEMENT);
  const vectors: Vector[] = [];
  for (let index = 0; index < count; index++) {
    vectors.push(new Float64Array(buffer, index * size * Float64Array.BYTES_PER_ELEMENT, size));
  }
  return vectors;
}

export function dot(left: Vector, right: Vector): number {
  countSteps(10 + left.length);
  let total = 0;
  for (let k = 0; k < left.length; k++) total += left[k] * right[k];
  return total;
}

/** Writes the dot product of `vector` with each of the first `count` rows. Four at a time share its loads. */
export function dotEach(
  rows: readonly Vector[],
  vector: Vector,
  result: Vector,
  count = rows.length,
): void {
  countSteps(count * vector.length);
  let row = 0;
  for (; row + 4 <= count; row += 4) {
    const a = rows[row];
    const b = rows[row + 1];
    const c = rows[row + 2];
    const d = rows[row + 3];
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let k = 0; k < vector.length; k++) {
      const entry = vector[k];
      first += a[k] * entry;
      second += b[k] * entry;
      third += c[k] * entry;
      fourth += d[k] * entry;
    }
    result[row] = first;
    result[row + 1] = second;
    result[row + 2] = third;
    result[row + 3] = fourth;
  }
  for (; row < count; row++) result[row] = dot(rows[row], vector);
}

/** Writes the sum of the rows in these amounts, from `start` up to `end`. Runs of zero amounts are free. */
export function combine(
  rows: readonly Vector[],
  amounts: Vector,
  result: Vector,
  start = 0,
  end = result.length,
): void {
  const last = amounts.length - 1;
  result.fill(0, start, end);
  for (let row = 0; row <= last; ) {
    if (amounts[row] === 0) {
      row++;
      continue;
    }
    countSteps(4 * (end - start));
    const a = rows[row];
    const b = rows[Math.min(row + 1, last)];
    const c = rows[Math.min(row + 2, last)];
    const d = rows[Math.min(row + 3, last)];
    const first = amounts[row++];
    const second = row <= last ? amounts[row++] : 0;
    const third = row <= last ? amounts[row++] : 0;
    const fourth = row <= last ? amounts[row++] : 0;
    for (let k = start; k < end; k++)
      result[k] += first * a[k] + second * b[k] + (third * c[k] + fourth * d[k]);
  }
}

export function largestMagnitude(vector: Vector): number {
  let most = 0;
  for (let k = 0; k < vector.length; k++) most = Math.max(most, Math.abs(vector[k]));
  return most;
}

export function sum(values: ArrayLike<number>, start = 0, end = values.length): number {
  let total = 0;
  for (let k = start; k < end; k++) total += values[k];
  return total;
}

/** Lexicographic order. */
export function compareVectors(left: Vector, right: Vector): number {
  for (let k = 0; k < left.length; k++) if (left[k] !== right[k]) return left[k] - right[k];
  return 0;
}

/** Adds `scale * vector` to `target`. */
export function addScaled(target: Vector, vector: Vector, scale: number): void {
  for (let k = 0; k < vector.length; k++) target[k] += scale * vector[k];
}

export function meanVector(vectors: readonly Vector[]): Vector {
  const mean = new Float64Array(vectors[0].length);
  for (const vector of vectors) addScaled(mean, vector, 1 / vectors.length);
  return mean;
}

export function largest(vector: Vector, start = 0, end = vector.length): number {
  let most = -Infinity;
  for (let k = start; k < end; k++) if (vector[k] > most) most = vector[k];
  return most;
}
