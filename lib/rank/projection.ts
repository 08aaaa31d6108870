// A few options under a user's belief, as vectors alone. Questions, confidence and probabilities
// then need know nothing of labels.
import type { Fit } from "../learn/solve.ts";
import { hashOf } from "../math/random.ts";
import { createVectors, type Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Context } from "../model/context.ts";
import { type Factors, rowFactors, rowLabels } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { type Belief, labelMoments } from "../model/prior.ts";

export interface Projected {
  /** The model's factors, then one for each label that several options share, then the other labels' score. */
  readonly options: readonly Factors[];
  /** For each option, the variance of the score of those other labels, which is its own. */
  readonly residuals: Vector;
  /** For each option, a number that stands for its labels. */
  readonly marks: readonly number[];
}

/** A belief without its labels. */
export type Gaussian = Omit<Belief, "labels">;

/** Over the same vectors as the options. */
export interface Estimate {
  readonly weights: Vector;
  readonly belief: Gaussian;
}

/** More would slow a step, and the rest still count through the residuals. */
const MOST_SHARED = 16;

interface Label {
  readonly mean: number;
  readonly variance: number;
  readonly holders: number[];
}

/** An item's id tells it from others only where it has nothing else. */
export function markOf(model: Model, labels: readonly (readonly string[])[]): number {
  let mark = 0;
  model.groups.forEach(({ name, field }, group) => {
    if (field || model.fields.size === 0)
      for (const label of labels[group]) mark += hashOf(`${label}\0${name}`) / 2 ** 31;
  });
  return mark;
}

function gatherLabels(model: Model, fit: Fit, options: readonly string[][][]): Label[] {
  const own = model.groups.map(() => new Map<string, number[]>());
  for (const [group, label, ...moments] of fit.labels) own[group].set(label, moments);
  return model.groups.flatMap((_, group) => {
    const found = new Map<string, Label>();
    options.forEach((labels, option) => {
      for (const label of labels[group]) {
        if (!found.has(label)) {
          const [mean, variance] =
            own[group].get(label) ?? labelMoments(model.prior.labels[group], label);
          found.set(label, { mean, variance, holders: [] });
        }
        found.get(label)?.holders.push(option);
      }
    });
    return [...found.values()];
  });
}

function extend({ weights, belief }: Fit, shared: readonly Label[]): Estimate {
  const [dense, size] = [weights.length, weights.length + shared.length + 1];
  const longer = (vector: Vector): Vector =>
    Float64Array.from([...vector, ...shared.map(({ mean }) => mean), 1]);
  const covariance = new Float64Array(size * size);
  for (let row = 0; row < dense; row++)
    covariance.set(belief.covariance.subarray(row * dense, (row + 1) * dense), row * size);
  for (const [k, { variance }] of shared.entries()) covariance[(dense + k) * (size + 1)] = variance;
  return { weights: longer(weights), belief: { ...belief, mean: longer(belief.mean), covariance } };
}

/** `sets` are projected together, so that a label that they share is one factor. */
export function project(
  model: Model,
  fit: Fit,
  sets: readonly { catalog: Catalog; rows: readonly number[] }[],
  context: Context | undefined,
): { estimate: Estimate; projected: Projected[] } {
  const labels = sets.flatMap(({ catalog, rows }) =>
    rows.map((row) => rowLabels(model, catalog, row)),
  );
  const stake = ({ variance, holders: { length } }: Label): number =>
    variance * (length - 1) * (labels.length - length);
  const all = gatherLabels(model, fit, labels);
  const common = all.filter((label) => stake(label) > 0);
  const shared = common.sort((left, right) => stake(right) - stake(left)).slice(0, MOST_SHARED);
  const estimate = model.groups.length > 0 ? extend(fit, shared) : fit;
  const size = estimate.weights.length;
  const options = createVectors(labels.length, size);
  const residuals = new Float64Array(labels.length);
  for (const label of all) {
    const own = shared.indexOf(label);
    for (const option of label.holders) {
      if (own >= 0) options[option][model.factorCount + own] = 1;
      else options[option][size - 1] += label.mean;
      if (own < 0 && (label.holders.length < labels.length || labels.length === 1))
        residuals[option] += label.variance;
    }
  }
  let end = 0;
  const projected = sets.map(({ catalog, rows }) => {
    const start = end;
    end += rows.length;
    return {
      options: rowFactors(model, catalog, rows, context, options.slice(start, end)),
      residuals: residuals.subarray(start, end),
      marks: labels.slice(start, end).map((each) => markOf(model, each)),
    };
  });
  return { estimate, projected };
}

/** With one more option at the end, which has no labels. */
export function withOption<List extends Projected>(
  list: List,
  factors: Factors,
  size: number,
): List {
  const option = new Float64Array(size);
  option.set(factors);
  const residuals = Float64Array.of(...list.residuals, 0);
  return { ...list, options: [...list.options, option], residuals, marks: [...list.marks, 0] };
}
