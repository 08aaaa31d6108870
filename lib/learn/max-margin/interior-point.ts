import { factorCholesky, solveCholesky } from "../../math/cholesky.ts";
import { createVectors, type Vector } from "../../math/vector.ts";
import type { Hinge, HingeProgram } from "./hinges.ts";
import { RowBlocks } from "./row-blocks.ts";

/** Ten to twenty-five steps are usual. */
const MOST_STEPS = 60;
/** How much of the way to the nearest bound a step may go. */
const STEP_SHARE = 0.995;
/** Stands in for an infinite price, as a multiple of all the finite ones together. */
const HARD_PRICE = 10;
/** Duals start at no more than this share of the mean price, which took the fewest steps. */
const STARTING_DUAL = 0.5;

/**
 * For each row, `row · point + slack - surplus = target`, and `dual + room = price`. All four stay
 * positive, and at the optimum `surplus * dual` and `slack * room` are both zero.
 */
const ROW_VECTORS = [
  "target",
  "surplus",
  "slack",
  "dual",
  "room",
  "surplusStep",
  "slackStep",
  "dualStep",
  "residual",
  "stiffness",
  "pull",
  "scratch",
] as const;

interface Search extends Readonly<Record<(typeof ROW_VECTORS)[number], Vector>> {
  readonly count: number;
  readonly rows: RowBlocks;
  readonly movePrices: Vector;
  readonly point: Vector;
  readonly pointStep: Vector;
  readonly normal: Vector;
}

type Lengths = [primal: number, dual: number];

/**
 * A point whose cost is within about `tolerance` of the optimum, by Mehrotra's predictor-corrector
 * method. A step is O(rows * size^2), where a tableau's pivots come to O(rows^3) in all.
 */
export function approachOptimum(program: HingeProgram, tolerance: number): Vector {
  const search = startSearch(program);
  for (let step = 0; step < MOST_STEPS; step++) {
    const gap = gapAfter(search, [0, 0]);
    if (gap <= tolerance) break;
    linearize(search);
    search.dualStep.fill(0);
    const shrinkage = gapAfter(search, aim(search, 0)) / gap;
    const lengths = aim(search, (shrinkage ** 3 * gap) / (2 * search.count));
    if (!search.pointStep.every(Number.isFinite)) break;
    advance(search, lengths);
  }
  return search.point;
}

function startSearch({ movePrices, hinges }: HingeProgram): Search {
  // |x| = x + 2 max(0, -x), so the price of a move is a linear term and one more hinge.
  const all: Hinge[] = [...hinges];
  movePrices.forEach((price, column) => {
    all.push({ columns: [column], coefficients: [1], target: 0, price: 2 * price });
  });
  const size = movePrices.length;
  const rows = new RowBlocks(all, size);
  const vectors = createVectors(ROW_VECTORS.length, rows.paddedCount);
  const search = {
    count: all.length,
    rows,
    movePrices,
    point: new Float64Array(size),
    pointStep: new Float64Array(size),
    normal: new Float64Array(size * size),
    ...Object.fromEntries(ROW_VECTORS.map((name, index) => [name, vectors[index]])),
  } as Search;
  const total = all.reduce((sum, { price }) => (Number.isFinite(price) ? sum + price : sum), 0);
  const largestDual = (STARTING_DUAL * total) / all.length;
  all.forEach((hinge, row) => {
    const price = Math.min(hinge.price, HARD_PRICE * total);
    search.target[row] = hinge.target;
    search.dual[row] = Math.min(price / 2, largestDual);
    search.room[row] = price - search.dual[row];
    search.surplus[row] = 1;
    search.slack[row] = search.dual[row] / search.room[row];
  });
  return search;
}

/** Factors the normal equations at the present point. Predictor and corrector both use them. */
function linearize(search: Search): void {
  const { rows, target, surplus, slack, dual, room, residual, stiffness, count } = search;
  rows.times(search.point, residual);
  for (let row = 0; row < count; row++) {
    residual[row] = target[row] - residual[row] - slack[row] + surplus[row];
    stiffness[row] = 1 / (slack[row] / room[row] + surplus[row] / dual[row]);
  }
  rows.weightedGram(stiffness, search.normal);
  factorCholesky(search.normal, search.point.length);
}

/**
 * Newton's step toward both products being `goal` in every row, corrected by the second-order term
 * of the step that was aimed before it. Gives the lengths that stay within the bounds.
 */
function aim(search: Search, goal: number): Lengths {
  const { rows, surplus, slack, dual, room, surplusStep, slackStep, dualStep } = search;
  const { residual, stiffness, pull, scratch, pointStep, count } = search;
  for (let row = 0; row < count; row++) {
    surplusStep[row] = (goal - surplusStep[row] * dualStep[row]) / dual[row] - surplus[row];
    slackStep[row] = (goal + slackStep[row] * dualStep[row]) / room[row] - slack[row];
    pull[row] = stiffness[row] * (residual[row] + surplusStep[row] - slackStep[row]);
    scratch[row] = pull[row] + dual[row];
  }
  rows.transposedTimes(scratch, pointStep);
  for (let k = 0; k < pointStep.length; k++) pointStep[k] -= search.movePrices[k];
  solveCholesky(search.normal, pointStep);
  rows.times(pointStep, scratch);
  // The largest share of any variable that a full step would use up.
  let primalUse = STEP_SHARE;
  let dualUse = STEP_SHARE;
  for (let row = 0; row < count; row++) {
    dualStep[row] = pull[row] - stiffness[row] * scratch[row];
    const dualShare = dualStep[row] / dual[row];
    const roomShare = dualStep[row] / room[row];
    surplusStep[row] -= surplus[row] * dualShare;
    slackStep[row] += slack[row] * roomShare;
    if (-surplusStep[row] > primalUse * surplus[row]) primalUse = -surplusStep[row] / surplus[row];
    if (-slackStep[row] > primalUse * slack[row]) primalUse = -slackStep[row] / slack[row];
    if (-dualShare > dualUse) dualUse = -dualShare;
    if (roomShare > dualUse) dualUse = roomShare;
  }
  return [STEP_SHARE / primalUse, STEP_SHARE / dualUse];
}

function gapAfter(search: Search, [primal, dualLength]: Lengths): number {
  const { surplus, slack, dual, room, surplusStep, slackStep, dualStep, count } = search;
  let gap = 0;
  for (let row = 0; row < count; row++) {
    const step = dualLength * dualStep[row];
    gap += (surplus[row] + primal * surplusStep[row]) * (dual[row] + step);
    gap += (slack[row] + primal * slackStep[row]) * (room[row] - step);
  }
  return gap;
}

function advance(search: Search, [primal, dualLength]: Lengths): void {
  const { surplus, slack, dual, room, surplusStep, slackStep, dualStep, point, count } = search;
  for (let row = 0; row < count; row++) {
    surplus[row] += primal * surplusStep[row];
    slack[row] += primal * slackStep[row];
    dual[row] += dualLength * dualStep[row];
    room[row] -= dualLength * dualStep[row];
  }
  for (let k = 0; k < point.length; k++) point[k] += primal * search.pointStep[k];
}
