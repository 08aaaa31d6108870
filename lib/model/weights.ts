import { sum, type Vector } from "../math/vector.ts";
import type { Weights } from "./definition.ts";
import { type Encoding, toNaturalWeights } from "./encoding.ts";
import type { Model } from "./model.ts";

/** Per attribute: its score per natural unit or, for a category, the score of each value. */
export function naturalWeights(model: Model, weights: Vector): number[][] {
  const scaled = weights.map((weight) => weight * model.prior.unit);
  return model.encodings.map((encoding) => toNaturalWeights(encoding, scaled));
}

/** How far the score moves between the attribute's worst and best value. */
function swing({ positions, slope }: Encoding, natural: readonly number[]): number {
  return positions ? Math.max(...natural) - Math.min(...natural) : Math.abs(natural[0] / slope);
}

export interface WeightsByName {
  readonly weights: Weights;
  /** Each attribute's share of all the swings. All zero while the user cares about nothing. */
  readonly importance: Record<string, number>;
}

export function describeWeights(model: Model, factorWeights: Vector): WeightsByName {
  const natural = naturalWeights(model, factorWeights);
  const swings = model.encodings.map((encoding, column) => swing(encoding, natural[column]));
  const total = sum(swings) || 1;
  const weights: Weights = {};
  const importance: Record<string, number> = {};
  model.encodings.forEach(({ attribute }, column) => {
    const levels = natural[column];
    weights[attribute.name] =
      attribute.type === "category"
        ? Object.fromEntries(attribute.values.map((value, position) => [value, levels[position]]))
        : levels[0];
    importance[attribute.name] = swings[column] / total;
  });
  return { weights, importance };
}
