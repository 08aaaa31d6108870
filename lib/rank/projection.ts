// A few options under a user's belief, as vectors alone. Questions, confidence and probabilities
// then need know nothing of labels.
import type { Fit } from "../learn/solve.ts";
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
  mean: number;
  variance: number;
  readonly holders: number[];
}

interface Rows {
  readonly catalog: Catalog;
  readonly rows: readonly number[];
}

function gatherLabels(model: Model, fit: Fit, sets: readonly Rows[]): Label[] {
  const labels: Label[] = [];
  const found = model.groups.map((group, index) => {
    const byName = new Map<string, Label>();
    let option = 0;
    for (const { catalog, rows } of sets) {
      for (const row of rows) {
        for (const name of rowLabels(group, catalog, row)) {
          if (byName.get(name)?.holders.push(option)) continue;
          const moments = labelMoments(model.prior.labels[index], name);
          const label = { mean: moments[0], variance: moments[1], holders: [option] };
          byName.set(name, label);
          labels.push(label);
        }
        option++;
      }
    }
    return byName;
  });
  for (const own of fit.labels) {
    const label = found[own[0]].get(own[1]);
    if (label) [label.mean, label.variance] = [own[2], own[3]];
  }
  return labels;
}

function extend({ weights, belief }: Fit, shared: readonly Label[]): Estimate {
  const [dense, size] = [weights.length, weights.length + shared.length + 1];
  const longer = (vector: Vector): Vector => {
    const result = new Float64Array(size);
    result.set(vector);
    result.set([...shared.map(({ mean }) => mean), 1], dense);
    return result;
  };
  const covariance = new Float64Array(size * size);
  for (let row = 0; row < dense; row++)
    for (let k = 0; k < dense; k++) covariance[row * size + k] = belief.covariance[row * dense + k];
  for (const [k, { variance }] of shared.entries()) covariance[(dense + k) * (size + 1)] = variance;
  return { weights: longer(weights), belief: { ...belief, mean: longer(belief.mean), covariance } };
}

/** `sets` are projected together, so that a label that they share is one factor. */
export function project(
  model: Model,
  fit: Fit,
  sets: readonly Rows[],
  context: Context | undefined,
): { estimate: Estimate; projected: Projected[] } {
  const count = sets.reduce((total, { rows }) => total + rows.length, 0);
  const stake = ({ variance, holders: { length } }: Label): number =>
    variance * (length - 1) * (count - length);
  const all = gatherLabels(model, fit, sets);
  const common = all.filter((label) => stake(label) > 0);
  const shared = common.sort((left, right) => stake(right) - stake(left)).slice(0, MOST_SHARED);
  const estimate = model.groups.length > 0 ? extend(fit, shared) : fit;
  const size = estimate.weights.length;
  const options = createVectors(count, size);
  const residuals = new Float64Array(count);
  for (const label of all) {
    const own = shared.indexOf(label);
    for (const option of label.holders) {
      if (own >= 0) options[option][model.factorCount + own] = 1;
      else options[option][size - 1] += label.mean;
      if (own < 0 && (label.holders.length < count || count === 1))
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
  return { ...list, options: [...list.options, option], residuals };
}
