import type { Vector } from "../math/vector.ts";
import type { Attribute, Range } from "./definition.ts";

/**
 * How one attribute's value becomes factors. A factor spans about 1 and, where the attribute
 * states a direction, has its better end up. Only differences matter, so nothing is centred.
 */
export interface Encoding {
  readonly attribute: Attribute;
  /** The attribute's factors are those from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
  /** Factor units per natural unit; for an ordered category, per step between its values. */
  readonly slope: number;
  /** A category's values, by position. */
  readonly positions: ReadonlyMap<unknown, number> | undefined;
}

/** A category has a factor for each value or, with a direction, for each step between two. */
export function createEncoding(attribute: Attribute, start: number, range?: Range): Encoding {
  const sign = attribute.better === "lower" ? -1 : 1;
  if (attribute.type !== "category") {
    const span = range ? range[1] - range[0] : 1;
    return { attribute, start, end: start + 1, slope: sign / span, positions: undefined };
  }
  const positions = new Map(attribute.values.map((value, position) => [value, position]));
  const count = attribute.better ? positions.size - 1 : positions.size;
  const slope = attribute.better ? sign / Math.max(count, 1) : 1;
  return { attribute, start, end: start + count, slope, positions };
}

/** Writes one cell's factors. An unknown cell gives unknown (NaN) factors. */
export function writeFactors(encoding: Encoding, cell: number, factors: Vector): void {
  const { attribute, start, end, slope, positions } = encoding;
  if (Number.isNaN(cell)) factors.fill(Number.NaN, start, end);
  else if (!positions) factors[start] = cell * slope;
  else if (attribute.better) factors.fill(slope, start, start + cell);
  else factors[start + cell] = 1;
}

/** The score per natural unit or, for a category, the score of each of its values. */
export function toNaturalWeights(encoding: Encoding, weights: Vector): number[] {
  const { attribute, start, end, slope, positions } = encoding;
  const steps = Array.from(weights.subarray(start, end), (weight) => weight * slope + 0);
  if (!positions || !attribute.better) return steps;
  const levels = [0];
  for (const step of steps) levels.push(levels[levels.length - 1] + step);
  return levels;
}

/** The inverse of `toNaturalWeights`, up to a shift that no choice can reveal. */
export function toFactorWeights(encoding: Encoding, natural: readonly number[]): number[] {
  const ordered = encoding.positions && encoding.attribute.better;
  const steps = ordered ? natural.slice(1).map((level, step) => level - natural[step]) : natural;
  return steps.map((step) => step / encoding.slope + 0);
}
