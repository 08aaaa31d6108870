import type { Matrix } from "../math/matrix.ts";
import { inverseMills } from "../math/normal.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { ModelDefinition } from "./definition.ts";
import type { Encoding } from "./encoding.ts";
import { readPresets } from "./presets.ts";

/** A Gaussian over a user's weights, and how reliably that user answers. */
export interface Belief {
  readonly mean: Vector;
  readonly covariance: Matrix;
  /** The standard deviation of the error in the score that a user sees in an option. */
  readonly noise: number;
  /** The chance that an answer is not the one that the user meant. */
  readonly slipRate: number;
}

/** What is assumed of a user who has said nothing. A typical weight has a size of 1. */
export interface Prior {
  /** ARNAULD's u', per factor. */
  readonly weights: Vector;
  /** ARNAULD's N'. */
  readonly sampleSize: number;
  /** Turns learned weights back into the units that the preset weights were given in. */
  readonly unit: number;
  /** True where it was fitted to a population, and not stated. */
  readonly isFitted?: boolean;
  /** As it is before the weights with a stated direction are cut off at zero. */
  readonly belief: Belief;
}

const DEFAULT_SAMPLE_SIZE = 1;
// These were tuned on simulated users. A population prior replaces them all with what it learns.
const NOISE = 0.07;
const SLIP_RATE = 0.05;
/** Cut off at zero with a mean of 1, this leaves a standard deviation of 0.8. */
const DIRECTED_VARIANCE = 2.25;
/** Two values of a category then differ as much as the two ends of a number. */
const CATEGORY_VARIANCE = 0.5;
const THRESHOLD_VARIANCE = 2;
/** Between one attribute's weights in two contexts, so that an answer in one informs the other. */
const CONTEXT_CORRELATION = 0.4;

/**
 * Presets may be in any unit. An attribute without one starts at a typical weight where it states
 * a direction, and at zero where it does not.
 */
export function createPrior(
  preset: ModelDefinition["prior"],
  byName: ReadonlyMap<string, Encoding>,
  directed: readonly boolean[],
): Prior {
  const presets = readPresets(preset?.weights ?? {}, byName);
  const unit = unitOf([...presets.values()]);
  const weights = Float64Array.from(directed, (isDirected, factor) =>
    presets.has(factor) ? (presets.get(factor) ?? 0) / unit : Number(isDirected),
  );
  const sampleSize = preset?.sampleSize ?? DEFAULT_SAMPLE_SIZE;
  const covariance = startingCovariance([...byName.values()], directed.length, sampleSize);
  return {
    weights,
    sampleSize,
    unit,
    belief: beliefAround(weights, { covariance, noise: NOISE, slipRate: SLIP_RATE }, directed),
  };
}

/** Below this, scaling would overflow, and the preset is as good as zero. */
const SMALLEST_PRESET = 1e-100;

function unitOf(weights: readonly number[]): number {
  const sizes = weights.map(Math.abs).filter((size) => size > SMALLEST_PRESET);
  return sizes.length > 0 ? sum(sizes) / sizes.length : 1;
}

function startingCovariance(
  encodings: readonly Encoding[],
  size: number,
  sampleSize: number,
): Matrix {
  const covariance = new Float64Array(size * size);
  covariance[size * size - 1] = THRESHOLD_VARIANCE;
  for (const { attribute, positions, start, width, blocks } of encodings) {
    const undirected = positions ? CATEGORY_VARIANCE : 1;
    const variance = (attribute.better ? DIRECTED_VARIANCE : undirected) / sampleSize;
    const end = start + blocks * width;
    for (let row = start; row < end; row++) {
      for (let column = start + ((row - start) % width); column < end; column += width) {
        covariance[row * size + column] =
          row === column ? variance : CONTEXT_CORRELATION * variance;
      }
    }
  }
  return covariance;
}

/** No Gaussian that is cut off at zero has a mean of zero. This is as low as one is pushed. */
const LOWEST_CENTRE = -1;
const BISECTIONS = 40;

/** The belief whose mean is `weights` once the directed ones are cut off at zero. */
export function beliefAround(
  weights: Vector,
  spread: Omit<Belief, "mean">,
  directed: readonly boolean[],
): Belief {
  const mean = weights.map((weight, factor) => {
    if (!directed[factor]) return weight;
    const deviation = Math.sqrt(spread.covariance[factor * (weights.length + 1)]);
    let [low, high] = [LOWEST_CENTRE, weight / deviation];
    for (let left = BISECTIONS; left > 0; left--) {
      const centre = (low + high) / 2;
      if (centre + inverseMills(centre) < weight / deviation) low = centre;
      else high = centre;
    }
    return low * deviation;
  });
  return { ...spread, mean };
}
