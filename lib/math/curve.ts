// A score as a function of one number. Factors, the service's ranking and the client's all go
// through this, so it imports nothing.

/** Straight pieces. Piece s runs from `knots[s - 1]` up to `knots[s]`, and the outer two have no end. */
export interface Curve {
  readonly knots: readonly number[];
  readonly bases: Float64Array;
  readonly slopes: Float64Array;
}

export type Point = [value: number, score: number];

export function line(slope: number): Curve {
  return { knots: [], bases: Float64Array.of(0), slopes: Float64Array.of(slope) };
}

/** Takes `heights[i]` at the whole number i. */
export function steps(heights: readonly number[]): Curve {
  const knots = heights.slice(1).map((_, step) => step + 1);
  return { knots, bases: Float64Array.from(heights), slopes: new Float64Array(heights.length) };
}

/** Joins points that rise in value, and is flat beyond the first and the last. */
export function throughPoints(points: readonly (readonly number[])[]): Curve {
  const bases = new Float64Array(points.length + 1).fill(points[0][1]);
  const slopes = new Float64Array(points.length + 1);
  points.forEach(([value, score], index) => {
    const next = points[index + 1];
    slopes[index + 1] = next ? (next[1] - score) / (next[0] - value) : 0;
    bases[index + 1] = score - slopes[index + 1] * value;
  });
  return { knots: points.map(([value]) => value), bases, slopes };
}

export function pieceOf(knots: readonly number[], value: number): number {
  let low = 0;
  for (let high = knots.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (knots[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** NaN for NaN. A caller who scores one value many times can find its piece once. */
export function scoreAt(curve: Curve, value: number, piece = pieceOf(curve.knots, value)): number {
  return curve.bases[piece] + curve.slopes[piece] * value;
}

/** The weighted sum of curves that share their knots. */
export function blend(curves: readonly Curve[], weights: ArrayLike<number>): Curve {
  if (curves.length === 0) return line(0);
  const { knots } = curves[0];
  const bases = new Float64Array(knots.length + 1);
  const slopes = new Float64Array(knots.length + 1);
  for (let k = 0; k < curves.length; k++) {
    for (let piece = 0; piece < bases.length; piece++) {
      bases[piece] += weights[k] * curves[k].bases[piece];
      slopes[piece] += weights[k] * curves[k].slopes[piece];
    }
  }
  return { knots, bases, slopes };
}
