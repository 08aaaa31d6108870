import type { Matrix } from "../math/matrix.ts";
import { inverseMills } from "../math/normal.ts";
import { sum, type Vector } from "../math/vector.ts";
import { TUNING } from "../tuning.ts";
import { isCurved, type LabelGroup } from "./encoding.ts";
import type { Model } from "./model.ts";
import { readPresets } from "./presets.ts";

/** What a user's answers say of one label's score. Labels are taken to be independent. */
export type LabelBelief = [group: number, label: string, mean: number, variance: number];

/** A Gaussian over a user's weights, and how reliably that user answers. */
export interface Belief {
  readonly mean: Vector;
  readonly covariance: Matrix;
  /** Only those that the user's answers touch. */
  readonly labels: readonly LabelBelief[];
  /** The standard deviation of the error in the score that a user sees in an option. */
  readonly noise: number;
  /** The chance that an answer is not the one that the user meant. */
  readonly slipRate: number;
}

/** What is assumed of the labels of one group. */
export interface LabelPrior {
  /** Of a user's score for a label, around the crowd's. */
  readonly variance: number;
  /** Of the crowd's score, for a label that nobody has met. */
  readonly crowdVariance: number;
  /** For each label whose score in the crowd is known, its place in the two lists. */
  readonly places: ReadonlyMap<string, number>;
  readonly means: readonly number[];
  readonly variances: readonly number[];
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
  /** Another kind that the user may be of: straight in taste or, with a population, unlike it. */
  readonly rival?: { readonly belief: Belief; readonly chance: number };
  /** One for each of the model's groups. */
  readonly labels: readonly LabelPrior[];
}

export function labelMoments(prior: LabelPrior, label: string): [mean: number, variance: number] {
  const place = prior.places.get(label);
  return place === undefined
    ? [0, prior.variance + prior.crowdVariance]
    : [prior.means[place], prior.variance + prior.variances[place]];
}

type Layout = Omit<Model, "prior">;

/** Between one attribute's weights in two contexts, so that an answer in one informs the other. */
const CONTEXT_CORRELATION = 0.4;
/** The standard deviation of a typical attribute's share of the score, over the items. */
const SHARE_DEVIATION = 0.35;
/** The top rating goes to the best twentieth of the items: this many standard deviations up. */
const TOP_RATING = 1.7;

function labelVariance({ fields }: Layout, { field, scale }: LabelGroup): number {
  if (field) return TUNING.labelVariance / Math.max(1, scale?.perItem ?? 1);
  return fields.size === 0 ? 1 : TUNING.appealDeviation ** 2;
}

/** Of the threshold for "none of these", until anything is known of it. */
export function ownThreshold({ fields }: Pick<Model, "fields">): number {
  return TUNING.thresholdMean * scoreDeviation(fields.size);
}

function scoreDeviation(attributes: number): number {
  return attributes > 0 ? SHARE_DEVIATION * Math.sqrt(attributes) : 1;
}

/** Of their variance, what bends keep for a straight taste. A belief cannot have none. */
export const UNBENT = 1e-4;

/** `room` runs from next to 0, for straight lines, to 1. */
function beliefOf(model: Layout, weights: Vector, sampleSize: number, room: number): Belief {
  const { factorCount: size, slots, directed } = model;
  const expected = weights.slice();
  const covariance = new Float64Array(size * size);
  for (const encoding of model.encodings) {
    const { start, factors, blocks } = encoding;
    const end = start + blocks * factors.length;
    const bent = isCurved(encoding) ? room : 0;
    for (let row = start; row < end; row++) {
      const k = (row - start) % factors.length;
      const { bend, variance } = factors[k];
      const isLine = bend === undefined;
      if (!isLine) expected[row] = room * bend;
      else if (directed[row]) expected[row] *= 1 - bent * (1 - TUNING.lineMean);
      const own =
        (variance / sampleSize) * (isLine ? 1 - bent * (1 - TUNING.lineShare) : room ** 2);
      for (let column = start + k; column < end; column += factors.length)
        covariance[row * size + column] = row === column ? own : CONTEXT_CORRELATION * own;
    }
  }
  const deviation = scoreDeviation(model.fields.size);
  covariance[slots.none * (size + 1)] = Math.max(1, deviation) ** 2;
  covariance[slots.level * (size + 1)] = deviation ** 2;
  covariance[slots.spread * (size + 1)] = (deviation / 2) ** 2;
  const spread = { covariance, labels: [], noise: TUNING.noise, slipRate: TUNING.slipRate };
  return beliefAround(expected, spread, directed);
}

/**
 * Presets may be in any unit. An attribute without one starts at a typical weight where it states
 * a direction, and at zero where it does not. Either way it starts straight.
 */
export function createPrior(model: Layout): Prior {
  const { slots, encodings } = model;
  const presets = readPresets(model);
  const unit = unitOf([presets.weights, ...presets.labels].flatMap((each) => [...each.values()]));
  const sampleSize = model.definition.prior?.sampleSize ?? 1;
  const weights = new Float64Array(model.factorCount);
  for (const { start, factors, blocks } of encodings) {
    for (let at = 0; at < blocks * factors.length; at++) {
      const { directed, bend } = factors[at % factors.length];
      const preset = presets.weights.get(start + at);
      weights[start + at] =
        preset === undefined ? Number(directed && bend === undefined) : preset / unit;
    }
  }
  weights[slots.none] = ownThreshold(model);
  weights[slots.spread] = TOP_RATING * scoreDeviation(model.fields.size);
  const labels = model.groups.map((group, index) => ({
    variance: labelVariance(model, group) / (group.field ? sampleSize : 1),
    crowdVariance: 0,
    places: new Map([...presets.labels[index].keys()].map((label, place) => [label, place])),
    means: Array.from(presets.labels[index].values(), (weight) => weight / unit),
    variances: new Array<number>(presets.labels[index].size).fill(0),
  }));
  // Presets that are worth many answers are straight lines, and leave bends little room.
  const belief = beliefOf(model, weights, sampleSize, 1 / Math.max(1, sampleSize));
  const prior = { weights, sampleSize, unit, labels, belief };
  if (!encodings.some(isCurved)) return prior;
  // A dial is there to be set between its ends, so each one makes a straight taste less likely.
  const chance = TUNING.straightChance ** (1 + encodings.filter(({ isDial }) => isDial).length);
  const straight = beliefOf(model, weights, sampleSize, Math.sqrt(UNBENT));
  return { ...prior, rival: { belief: straight, chance } };
}

/** Below this, scaling would overflow, and the preset is as good as zero. */
const SMALLEST_PRESET = 1e-100;

function unitOf(weights: readonly number[]): number {
  const sizes = weights.map(Math.abs).filter((size) => size > SMALLEST_PRESET);
  return sizes.length > 0 ? sum(sizes) / sizes.length : 1;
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
