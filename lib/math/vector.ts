export type Vector = Float64Array;

export function dot(left: Vector, right: Vector): number {
  let total = 0;
  for (let k = 0; k < left.length; k++) total += left[k] * right[k];
  return total;
}

export function largestMagnitude(vector: Vector): number {
  let most = 0;
  for (let k = 0; k < vector.length; k++) most = Math.max(most, Math.abs(vector[k]));
  return most;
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

/** Adds `scale * vector` to `target`. */
export function addScaled(target: Vector, vector: Vector, scale: number): void {
  for (let k = 0; k < vector.length; k++) target[k] += scale * vector[k];
}

export function meanVector(vectors: readonly Vector[]): Vector {
  const mean = new Float64Array(vectors[0].length);
  for (const vector of vectors) addScaled(mean, vector, 1 / vectors.length);
  return mean;
}

export function largest(vector: Vector): number {
  let most = -Infinity;
  for (let k = 0; k < vector.length; k++) if (vector[k] > most) most = vector[k];
  return most;
}
