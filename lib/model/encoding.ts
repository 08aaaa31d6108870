import type { Basis, DenseField, Scale, SparseField } from "../attributes/kind.ts";
import { blend, type Curve, pieceOf, scoreAt } from "../math/curve.ts";
import type { Vector } from "../math/vector.ts";
import { type Context, chancesOf } from "./context.ts";
import type { ContextDefinition } from "./definition.ts";

/** Where a dense attribute's factors are among the model's. */
export interface Encoding extends Basis {
  readonly name: string;
  readonly field: DenseField;
  /** Its place among the attributes. */
  readonly column: number;
  /** From `start` on there is one block of `factors`; with `by`, one for each of its values. */
  readonly start: number;
  readonly blocks: number;
  readonly by: ContextDefinition | undefined;
  /** How large its differences are in the choices that users meet, against what its scale suggests. */
  readonly occurrence: number;
}

/** Labels that each add a score of their own: a sparse attribute's values, or the items' ids. */
export interface LabelGroup {
  readonly name: string;
  /** Neither is set for the items' ids, whose scores are their appeal. */
  readonly field?: SparseField;
  readonly column?: number;
  readonly scale?: Scale;
}

/** Whether an item tends to have more than one of the group's labels. */
export function hasSeveral({ scale }: LabelGroup): boolean {
  return (scale?.perItem ?? 1) > 1;
}

const ONE_BLOCK = [1];

/** How much each block counts in a context. */
export function blockShares({ by }: Encoding, context: Context | undefined): readonly number[] {
  return by ? chancesOf(by, context) : ONE_BLOCK;
}

export function knotsOf({ factors }: Basis): readonly number[] {
  return factors[0]?.curve.knots ?? [];
}

export function isCurved({ factors }: Basis): boolean {
  return factors.at(-1)?.bend !== undefined;
}

/** Adds `amount` of one cell's factors. An unknown cell gives unknown (NaN) factors. */
export function addFactors(
  encoding: Encoding,
  cell: number,
  shares: readonly number[],
  target: Vector,
  amount = 1,
): void {
  const { factors } = encoding;
  const piece = pieceOf(knotsOf(encoding), cell);
  for (let block = 0, at = encoding.start; block < shares.length; block++)
    for (let k = 0; k < factors.length; k++)
      target[at++] += amount * shares[block] * scoreAt(factors[k].curve, cell, piece);
}

/** The weights of one block. */
function blockOf({ start, factors }: Encoding, weights: Vector, block: number): Vector {
  return weights.subarray(start + block * factors.length, start + (block + 1) * factors.length);
}

/** The attribute's share of the score, as a function of its cell, under its blocks in these shares. */
export function scoreCurve(encoding: Encoding, weights: Vector, shares: readonly number[]): Curve {
  const { factors, start } = encoding;
  const mixed = factors.map((_, k) =>
    shares.reduce(
      (sum, share, block) => sum + share * weights[start + block * factors.length + k],
      0,
    ),
  );
  return blend(
    factors.map(({ curve }) => curve),
    mixed,
  );
}

/** The curve of each block alone. */
export function blockCurves(encoding: Encoding, weights: Vector): Curve[] {
  const curves = encoding.factors.map(({ curve }) => curve);
  return Array.from({ length: encoding.blocks }, (_, block) =>
    blend(curves, blockOf(encoding, weights, block)),
  );
}

/** The mean and standard deviation of a curve over the items. */
export function momentsOf({ cells, shares }: Basis, curve: Curve): [number, number] {
  const scores = cells.map((cell) => scoreAt(curve, cell));
  const mean = scores.reduce((sum, score, at) => sum + shares[at] * score, 0);
  const variance = scores.reduce((sum, score, at) => sum + shares[at] * (score - mean) ** 2, 0);
  return [mean, Math.sqrt(variance)];
}

/** Weights for one block from a slope, or from a score for each level. Bends get none. */
export function toFactorWeights(
  { field, factors }: Encoding,
  natural: readonly number[],
): number[] {
  const isOrdered = field.levels && field.attribute.better;
  const rises = isOrdered ? natural.slice(1).map((level, step) => level - natural[step]) : natural;
  return factors.map(({ slope }, k) => (rises[k] ?? 0) / slope + 0);
}
