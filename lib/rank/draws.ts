import { factorCholesky } from "../math/cholesky.ts";
import { addOuter } from "../math/matrix.ts";
import { randomNormal, seededRandom } from "../math/random.ts";
import { combine, createVectors, type Vector } from "../math/vector.ts";
import { subtract } from "../model/features.ts";
import type { ScoreBelief } from "./loadings.ts";
import type { Estimate, Gaussian } from "./projection.ts";

/** Few options get many pairs of draws, and so a finer estimate, for the same work. */
const SCORES_DRAWN = 6400;
const [FEWEST_PAIRS, MOST_PAIRS] = [32, 512];

/** Options' own errors reuse a few more rows, each turned by a prime for each pair. */
const [OWN_ROWS, OWN_TURN] = [16, 101];

/** Standard normal draws, made once: a row for each factor. The same belief gives the same estimate. */
const normals: Vector[] = [];

function normalRow(factor: number): Vector {
  while (normals.length <= factor) {
    const random = seededRandom(`draws ${normals.length}`);
    normals.push(Float64Array.from({ length: MOST_PAIRS }, () => randomNormal(random)));
  }
  return normals[factor];
}

/** The belief moved onto the weights that are served, and widened by how far that is. The first `factors` set the scale. */
export function centred(
  { weights, belief }: Estimate,
  factors: number,
): { belief: Gaussian; scale: number } {
  const size = (vector: Vector): number => Math.hypot(...vector.subarray(0, factors));
  const ratio = size(belief.mean) / size(weights);
  const scale = ratio > 0 && ratio < Infinity ? ratio : 1;
  const mean = weights.map((weight) => weight * scale);
  const covariance = belief.covariance.slice();
  addOuter(covariance, subtract(belief.mean, mean), 1);
  return { belief: { ...belief, mean, covariance }, scale };
}

function pairsFor(options: number): number {
  return Math.max(FEWEST_PAIRS, Math.min(MOST_PAIRS, Math.floor(SCORES_DRAWN / 2 / options)));
}

/** The draws of the true weights that `drawScores` makes for this many options, times `reach`. */
export function drawWeights({ mean, covariance }: Gaussian, options: number, reach = 1): Vector[] {
  const size = mean.length;
  const root = covariance.slice();
  factorCholesky(root, size);
  const drawn = createVectors(2 * pairsFor(options), size);
  const draw = new Float64Array(size);
  for (let pair = 0; 2 * pair < drawn.length; pair++) {
    for (let row = 0; row < size; row++) {
      draw[row] = reach * normalRow(row)[pair];
      let move = 0;
      for (let k = 0; k <= row; k++) move += root[row * size + k] * draw[k];
      drawn[2 * pair][row] = mean[row] + move;
      drawn[2 * pair + 1][row] = mean[row] - move;
    }
  }
  return drawn;
}

/**
 * Calls `visit` with draws of the options' true scores, and the share that
 * each draw has. Draws come in mirrored pairs, so that they are centred exactly on the mean.
 */
export function drawScores(
  { means, loadings, residuals }: ScoreBelief,
  visit: (scores: Vector, share: number) => void,
): void {
  const pairs = pairsFor(means.length);
  const [above, below, strays] = createVectors(3, means.length);
  for (let option = 0; option < means.length; option++)
    strays[option] = Math.sqrt(residuals[option]);
  const draw = new Float64Array(loadings.length);
  for (let pair = 0; pair < pairs; pair++) {
    for (let k = 0; k < draw.length; k++) draw[k] = normalRow(k)[pair];
    combine(loadings, draw, above);
    const own = normalRow(draw.length + (pair % OWN_ROWS));
    const turn = OWN_TURN * pair;
    for (let option = 0; option < means.length; option++) {
      const deviation = above[option] + strays[option] * own[(option + turn) % MOST_PAIRS];
      above[option] = means[option] + deviation;
      below[option] = means[option] - deviation;
    }
    visit(above, 0.5 / pairs);
    visit(below, 0.5 / pairs);
  }
}
