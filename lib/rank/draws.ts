import { factorCholesky } from "../math/cholesky.ts";
import { addOuter } from "../math/matrix.ts";
import { randomNormal, seededRandom } from "../math/random.ts";
import { createVectors, dot, dotEach, type Vector } from "../math/vector.ts";
import { measureFrom, subtract } from "../model/features.ts";
import type { Estimate, Gaussian, Projected } from "./projection.ts";

/** Few options get many pairs of draws, and so a finer estimate, for the same work. */
const SCORES_DRAWN = 6400;
const PAIRS = { fewest: 32, most: 512 };

/** Options' own errors reuse a few more rows, each turned by a prime for each pair. */
const [OWN_ROWS, OWN_TURN] = [16, 101];

/** Standard normal draws, made once: a row for each factor. The same belief gives the same estimate. */
const normals: Vector[] = [];

function normalRow(factor: number): Vector {
  while (normals.length <= factor) {
    const random = seededRandom(`draws ${normals.length}`);
    normals.push(Float64Array.from({ length: PAIRS.most }, () => randomNormal(random)));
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

/** Draws of how far the true weights lie from the mean. */
function drawMoves({ mean, covariance }: Gaussian, count: number): Vector[] {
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

function pairsFor(options: number): number {
  return Math.max(PAIRS.fewest, Math.min(PAIRS.most, Math.floor(SCORES_DRAWN / 2 / options)));
}

/** The draws of the true weights that `drawScores` makes for this many options. */
export function drawWeights(belief: Gaussian, options: number): Vector[] {
  return drawMoves(belief, pairsFor(options)).flatMap((move) =>
    [1, -1].map((side) => belief.mean.map((mean, k) => mean + side * move[k])),
  );
}

/**
 * Calls `visit` with draws of the options' true scores, less the first one's, and the share that
 * each draw has. Draws come in mirrored pairs, so that they are centred exactly on the mean.
 */
export function drawScores(
  { options, residuals }: Pick<Projected, "options" | "residuals">,
  belief: Gaussian,
  visit: (scores: Vector, share: number) => void,
): void {
  const pairs = pairsFor(options.length);
  const differences = measureFrom(options[0], options);
  const centres = differences.map((difference) => dot(difference, belief.mean));
  const [above, below] = createVectors(2, options.length);
  const strays = residuals.map(Math.sqrt);
  for (const [pair, move] of drawMoves(belief, pairs).entries()) {
    const own = normalRow(belief.mean.length + (pair % OWN_ROWS));
    const turn = OWN_TURN * pair;
    dotEach(differences, move, above);
    for (let option = 0; option < options.length; option++) {
      const deviation = above[option] + strays[option] * own[(option + turn) % PAIRS.most];
      above[option] = centres[option] + deviation;
      below[option] = centres[option] - deviation;
    }
    visit(above, 0.5 / pairs);
    visit(below, 0.5 / pairs);
  }
}
