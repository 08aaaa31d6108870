import { LIMITS } from "../limits.ts";
import type { Vector } from "../math/vector.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import type { ModelDefinition, Weight } from "./definition.ts";
import { type Encoding, toFactorWeights } from "./encoding.ts";
import { findEncoding } from "./values.ts";

/** What is assumed of a user who has said nothing. */
export interface Prior {
  /** ARNAULD's u', per factor, scaled so that a typical weight is `TYPICAL_WEIGHT`. */
  readonly weights: Vector;
  /** ARNAULD's N'. */
  readonly sampleSize: number;
  /** Turns learned weights back into the units that the preset weights were given in. */
  readonly unit: number;
}

/** As large as the margin of 1. Like the learner's prices, it was tuned on simulated users. */
export const TYPICAL_WEIGHT = 1;
const DEFAULT_SAMPLE_SIZE = 1;

/**
 * Presets may be in any unit. An attribute without one starts at a typical weight where it states
 * a direction, and at zero where it does not.
 */
export function createPrior(
  preset: ModelDefinition["prior"],
  byName: ReadonlyMap<string, Encoding>,
  directed: readonly boolean[],
): Prior {
  const given = new Map<number, number>();
  for (const [name, weight] of Object.entries(preset?.weights ?? {})) {
    const path = ["prior", "weights"];
    const encoding = findEncoding(byName, name, path);
    const weights = toFactorWeights(encoding, readPreset(encoding, weight, [...path, name]));
    const { better } = encoding.attribute;
    if (better && weights.some((each) => each < 0)) {
      const detail = `goes against "better": "${better}"; reverse it, or drop "better"`;
      throw new Problem("invalid", detail, [...path, name]);
    }
    for (const [offset, each] of weights.entries()) given.set(encoding.start + offset, each);
  }
  const unit = unitOf([...given.values()]);
  const weights = Float64Array.from(directed, (isDirected, factor) => {
    const weight = given.get(factor);
    if (weight !== undefined) return weight / unit;
    return isDirected ? TYPICAL_WEIGHT : 0;
  });
  return { weights, sampleSize: preset?.sampleSize ?? DEFAULT_SAMPLE_SIZE, unit };
}

/** Below this, scaling would overflow, and the preset is as good as zero. */
const SMALLEST_PRESET = 1e-100;

function unitOf(weights: readonly number[]): number {
  const sizes = weights.map(Math.abs).filter((size) => size > SMALLEST_PRESET);
  if (sizes.length === 0) return 1;
  return sizes.reduce((total, size) => total + size) / sizes.length / TYPICAL_WEIGHT;
}

function readPreset({ attribute, positions }: Encoding, weight: Weight, path: Path): number[] {
  if (attribute.type !== "category") return [readNumber(weight, path)];
  if (typeof weight !== "object" || weight === null || Array.isArray(weight)) {
    const detail = `must be an object with weights for ${quoteList(attribute.values)}`;
    throw new Problem("invalid", detail, path);
  }
  const levels = attribute.values.map(() => 0);
  for (const [value, level] of Object.entries(weight)) {
    const position = positions?.get(value);
    if (position === undefined) {
      const detail = `is not a value of this category; use ${quoteList(attribute.values)}`;
      throw new Problem("invalid", detail, [...path, value]);
    }
    levels[position] = readNumber(level, [...path, value]);
  }
  return levels;
}

function readNumber(weight: unknown, path: Path): number {
  if (typeof weight === "number" && Math.abs(weight) <= LIMITS.magnitude) return weight;
  const detail = `must be a number within ±${LIMITS.magnitude.toExponential()}, not ${quote(weight)}`;
  throw new Problem("invalid", detail, path);
}
