import { dot, sum, type Vector } from "../math/vector.ts";
import type { Context } from "./context.ts";
import type { Attribute, Weight, Weights } from "./definition.ts";
import { blockShares, type Encoding, toNaturalWeights } from "./encoding.ts";
import type { Model } from "./model.ts";
import type { Belief } from "./prior.ts";
import { noneFactors, type Values } from "./values.ts";

/** Per attribute and block: the score per natural unit or, for a category, of each value. */
export function naturalBlocks(
  model: Model,
  weights: Vector,
  unit = model.prior.unit,
): number[][][] {
  const scaled = weights.map((weight) => weight * unit);
  return model.encodings.map((encoding) =>
    Array.from({ length: encoding.blocks }, (_, block) =>
      toNaturalWeights(encoding, scaled, block),
    ),
  );
}

/** Per attribute: its natural weights in one context. */
export function naturalWeights(
  model: Model,
  weights: Vector,
  context: Context | undefined,
  unit?: number,
): number[][] {
  return naturalBlocks(model, weights, unit).map((blocks, column) => {
    if (blocks.length === 1) return blocks[0];
    const shares = blockShares(model.encodings[column], context);
    return blocks[0].map((_, k) => sum(blocks.map((block, index) => shares[index] * block[k])));
  });
}

function keyed<T>(keys: readonly string[], entries: readonly T[]): Record<string, T> {
  return Object.fromEntries(keys.map((key, index) => [key, entries[index]]));
}

/** Puts numbers that are laid out as `naturalBlocks` under their names. */
export function nameBlocks(model: Model, natural: readonly (readonly number[][])[]): Weights {
  const named = model.encodings.map(({ attribute, by }, column) => {
    const blocks = natural[column].map(
      (levels): Weight =>
        attribute.type === "category" ? keyed(attribute.values, levels) : levels[0],
    );
    return by ? keyed(by.values, blocks) : blocks[0];
  });
  return keyed([...model.byName.keys()], named);
}

/** How far the score moves between the attribute's worst and best value, on average over its blocks. */
export function swing({ positions, slope }: Encoding, blocks: readonly number[][]): number {
  const swings = blocks.map((levels) =>
    positions ? Math.max(...levels) - Math.min(...levels) : Math.abs(levels[0] / slope),
  );
  return sum(swings) / swings.length;
}

export interface WeightsByName {
  readonly weights: Weights;
  /** Each attribute's share of all the swings. All zero while the user cares about nothing. */
  readonly importance: Record<string, number>;
}

export function describeWeights(model: Model, weights: Vector): WeightsByName {
  const natural = naturalBlocks(model, weights);
  const swings = model.encodings.map((encoding, column) => swing(encoding, natural[column]));
  const total = sum(swings) || 1;
  const importance = keyed(
    [...model.byName.keys()],
    swings.map((each) => each / total),
  );
  return { weights: nameBlocks(model, natural), importance };
}

/** The score below which the user would rather have nothing, once anything is known of it. */
export function thresholdOf(
  model: Model,
  { weights, belief }: { weights: Vector; belief: Belief },
  context?: Context,
): number | undefined {
  if (belief.mean[model.factorCount - 1] === 0 || (model.contexts.length > 0 && !context))
    return undefined;
  return dot(weights, noneFactors(model, context)) * model.prior.unit;
}

/** What a device needs beside the weights to score items itself. Most models need neither. */
export function describeScoring({ definition }: Model): {
  defaults?: Values;
  by?: Record<string, string>;
} {
  const collect = <T>(
    field: (attribute: Attribute) => T | undefined,
  ): Record<string, T> | undefined => {
    // A default of 0 or false adds nothing to a score.
    const having = definition.attributes.filter(field);
    if (having.length === 0) return undefined;
    return Object.fromEntries(having.map((each) => [each.name, field(each) as T]));
  };
  return { defaults: collect((each) => each.default), by: collect((each) => each.by) };
}
