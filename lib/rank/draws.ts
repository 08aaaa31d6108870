import { factorCholesky } from "../math/cholesky.ts";
import { randomNormal, seededRandom } from "../math/random.ts";
import { dot, dotEach, type Vector } from "../math/vector.ts";
import type { Belief } from "../model/prior.ts";
import { type Factors, measureFrom } from "../model/values.ts";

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

/**
 * Calls `visit` with draws of the options' true scores, less the first one's, and the share that
 * each draw has. Draws come in mirrored pairs, so that they are centred exactly on the mean.
 */
export function drawScores(
  options: readonly Factors[],
  { mean, covariance }: Belief,
  visit: (scores: Vector, share: number) => void,
): void {
  const size = mean.length;
  const pairs = Math.max(
    PAIRS.fewest,
    Math.min(PAIRS.most, Math.floor(SCORES_DRAWN / 2 / options.length)),
  );
  const root = covariance.slice();
  factorCholesky(root, size);
  const differences = measureFrom(options[0], options);
  const centres = differences.map((difference) => dot(difference, mean));
  const [draw, move] = [new Float64Array(size), new Float64Array(size)];
  const [above, below] = [new Float64Array(options.length), new Float64Array(options.length)];
  for (let pair = 0; pair < pairs; pair++) {
    for (let row = 0; row < size; row++) {
      draw[row] = normalRow(row)[pair];
      let total = 0;
      for (let k = 0; k <= row; k++) total += root[row * size + k] * draw[k];
      move[row] = total;
    }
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
