import type { Vector } from "../math/vector.ts";
import { type Context, chancesOf } from "./context.ts";
import type { Attribute, ContextDefinition, Range } from "./definition.ts";

/**
 * How one attribute's value becomes factors. A factor spans about 1 and, where the attribute
 * states a direction, has its better end up. Only differences matter, so nothing is centred.
 */
export interface Encoding {
  readonly attribute: Attribute;
  /** From `start` on there is a block of `width` factors; with `by`, one for each of its values. */
  readonly start: number;
  readonly width: number;
  readonly blocks: number;
  readonly by: ContextDefinition | undefined;
  /** Factor units per natural unit; for an ordered category, per step between its values. */
  readonly slope: number;
  /** The middle of a number's or boolean's range. */
  readonly middle: number;
  /** A category's values, by position. */
  readonly positions: ReadonlyMap<unknown, number> | undefined;
}

/** A category has a factor for each value or, with a direction, for each step between two. */
export function createEncoding(
  attribute: Attribute,
  start: number,
  by: ContextDefinition | undefined,
  [low, high]: Range = [0, 1],
): Encoding {
  const sign = attribute.better === "lower" ? -1 : 1;
  const shared = { attribute, start, by, blocks: by?.values.length ?? 1, middle: (low + high) / 2 };
  if (attribute.type !== "category")
    return { ...shared, width: 1, slope: sign / (high - low), positions: undefined };
  const positions = new Map(attribute.values.map((value, position) => [value, position]));
  const width = attribute.better ? positions.size - 1 : positions.size;
  return { ...shared, width, slope: attribute.better ? sign / Math.max(width, 1) : 1, positions };
}

const ONE_BLOCK = [1];

/** How much each block counts in a context. */
export function blockShares({ by }: Encoding, context: Context | undefined): readonly number[] {
  return by ? chancesOf(by, context) : ONE_BLOCK;
}

/** Adds `amount` of one cell's factors. An unknown cell gives unknown (NaN) factors. */
export function addFactors(
  encoding: Encoding,
  cell: number,
  context: Context | undefined,
  factors: Vector,
  amount = 1,
): void {
  const { attribute, width, slope, positions } = encoding;
  const shares = blockShares(encoding, context);
  for (let block = 0, start = encoding.start; block < shares.length; block++, start += width) {
    const share = amount * shares[block];
    if (Number.isNaN(cell)) factors.fill(Number.NaN, start, start + width);
    else if (!positions) factors[start] += share * cell * slope;
    else if (!attribute.better) factors[start + cell] += share;
    else for (let step = 0; step < cell; step++) factors[start + step] += share * slope;
  }
}

/** In one block: the score per natural unit or, for a category, the score of each of its values. */
export function toNaturalWeights(encoding: Encoding, weights: Vector, block: number): number[] {
  const { attribute, width, slope, positions } = encoding;
  const steps: number[] = [];
  for (let k = 0; k < width; k++)
    steps.push(weights[encoding.start + block * width + k] * slope + 0);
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

/** For each factor, a name that means the same thing in any version of the model. */
export function factorLabels({ attribute, by, width }: Encoding): string[] {
  const values = attribute.type === "category" ? attribute.values : [];
  return (by?.values ?? [""]).flatMap((situation) =>
    Array.from({ length: width }, (_, k) =>
      JSON.stringify([
        attribute.name,
        attribute.type,
        attribute.better,
        situation,
        ...values.slice(k, k + (attribute.better ? 2 : 1)),
      ]),
    ),
  );
}
