import type { Fit } from "../learn/solve.ts";
import { factorCholesky } from "../math/cholesky.ts";
import { addOuter } from "../math/matrix.ts";
import { randomNormal, seededRandom } from "../math/random.ts";
import { createVectors, dot, dotEach, type Vector } from "../math/vector.ts";
import type { Belief } from "../model/prior.ts";
import { type Factors, measureFrom, subtract } from "../model/values.ts";

/** Few options get many pairs of draws, and so a finer estimate, for the same work. */
const SCORES_DRAWN = 6400;
const PAIRS = { fewest: 32, most: 512 };

/** Standard normal draws, made once: a row for each factor. The same belief gives the same estimate. */
const normals: Vector[] = [];

function normalRow(factor: number): Vector {
  while (normals.length <= factor) {
    const random = seededRandom(`draws ${normals.length}`);
    normals.push(Float64Array.from({ length: PAIRS.most }, () => randomNormal(random)));
  }
  return normals[factor];
}

/** The belief moved onto the weights that are served, and widened by how far that is. */
export function centred({ weights, belief }: Fit): { belief: Belief; scale: number } {
  const ratio = Math.sqrt(dot(belief.mean, belief.mean) / dot(weights, weights));
  const scale = ratio > 0 && ratio < Infinity ? ratio : 1;
  const mean = weights.map((weight) => weight * scale);
  const covariance = belief.covariance.slice();
  addOuter(covariance, subtract(belief.mean, mean), 1);
  return { belief: { ...belief, mean, covariance }, scale };
}

/** Draws of how far the true weights lie from the mean. */
export function drawMoves({ mean, covariance }: Belief, count: number): Vector[] {
  const size = mean.length;
  const root = covariance.slice();
  factorCholesky(root, size);
  const draw = new Float64Array(size);
  return createVectors(count, size).map((move, pair) => {
    for (let row = 0; row < size; row++) {
      draw[row] = normalRow(row)[pair];
      let total = 0;
      for (let k = 0; k <= row; k++) total += root[row * size + k] * draw[k];
      move[row] = total;
    }
    return move;
  });
}

/**
 * Calls `visit` with draws of the options' true scores, less the first one's, and the share that
 * each draw has. Draws come in mirrored pairs, so that they are centred exactly on the mean.
 */
export function drawScores(
  options: readonly Factors[],
  belief: Belief,
  visit: (scores: Vector, share: number) => void,
): void {
  const pairs = Math.max(
    PAIRS.fewest,
    Math.min(PAIRS.most, Math.floor(SCORES_DRAWN / 2 / options.length)),
  );
  const differences = measureFrom(options[0], options);
  const centres = differences.map((difference) => dot(difference, belief.mean));
  const [above, below] = createVectors(2, options.length);
  for (const move of drawMoves(belief, pairs)) {
    dotEach(differences, move, above);
    for (let option = 0; option < options.length; option++) {
      const deviation = above[option];
      above[option] = centres[option] + deviation;
      below[option] = centres[option] - deviation;
    }
    visit(above, 0.5 / pairs);
    visit(below, 0.5 / pairs);
  }
}
