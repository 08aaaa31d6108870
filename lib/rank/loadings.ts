// What a belief about weights says of some options' scores. Questions, confidence and
// probabilities all work on this.
import { factorCholesky } from "../math/cholesky.ts";
import { addScaled, combine, createVectors, type Vector } from "../math/vector.ts";
import type { Gaussian, Projected } from "./projection.ts";

/**
 * A true score is its mean, plus each loading times a standard normal draw that all options
 * share, plus an error of its own. Every vector has an entry for each option.
 */
export interface ScoreBelief {
  readonly means: Vector;
  readonly variances: Vector;
  readonly loadings: readonly Vector[];
  /** The variance of that error. */
  readonly residuals: Vector;
  /** Where each list's options start and end. */
  readonly spans: readonly (readonly [start: number, end: number])[];
}

/** Writes each option's factor less their mean. False where they are all alike. */
function centreFactor(
  options: readonly Vector[],
  k: number,
  column: Vector,
  start: number,
): boolean {
  const first = options[0][k];
  let total = 0;
  let isVaried = false;
  for (let at = 0; at < options.length; at++) {
    const offset = options[at][k] - first;
    column[start + at] = offset;
    total += offset;
    if (offset !== 0) isVaried = true;
  }
  const average = total / options.length;
  if (isVaried) for (let at = start; at < start + options.length; at++) column[at] -= average;
  return isVaried;
}

/** The lists follow one another, and each is measured from its own mean. O(options * factors^2). */
export function believeScores(
  lists: readonly Pick<Projected, "options" | "residuals">[],
  { mean, covariance }: Gaussian,
): ScoreBelief {
  const size = mean.length;
  let count = 0;
  const spans = lists.map(({ options }): [number, number] => {
    count += options.length;
    return [count - options.length, count];
  });
  const [means, variances, residuals, ...rest] = createVectors(3 + 2 * size, count);
  const [columns, loadings] = [rest.slice(0, size), rest.slice(size)];
  // The factors after the last one that is both uncertain and varied have no loading.
  let used = 0;
  for (const [at, list] of lists.entries()) {
    residuals.set(list.residuals, spans[at][0]);
    for (let k = 0; k < size; k++) {
      const isVaried = centreFactor(list.options, k, columns[k], spans[at][0]);
      if (isVaried && covariance[k * (size + 1)] > 0) used = Math.max(used, k + 1);
    }
  }
  combine(columns, mean, means);
  const root = covariance.slice();
  factorCholesky(root, size);
  const amounts = new Float64Array(used);
  for (let k = 0; k < used; k++) {
    for (let row = 0; row < used; row++) amounts[row] = row < k ? 0 : root[row * size + k];
    combine(columns, amounts, loadings[k]);
    const loading = loadings[k];
    for (let at = 0; at < count; at++) variances[at] += loading[at] * loading[at];
  }
  addScaled(variances, residuals, 1);
  return { means, variances, loadings: loadings.slice(0, used), residuals, spans };
}

/** One option's entry in each loading. */
export function loadingsOf({ loadings }: ScoreBelief, option: number, result: Vector): Vector {
  for (let k = 0; k < loadings.length; k++) result[k] = loadings[k][option];
  return result;
}
