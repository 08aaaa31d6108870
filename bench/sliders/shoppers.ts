// Simulated shoppers. Each has a target for some sliders, and always puts the one that is furthest
// off on its target. A shopper sees only the positions, never the matrix.
import { type Random, randomNormal } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import { type Matrix, moveSlider, SLIDER } from "../../lib/sliders/coupling.ts";
import type { Move } from "../../lib/sliders/learning.ts";
import { scaled } from "./cases.ts";

/** A slider this close to its target is left alone. */
export const CLOSE_ENOUGH = 5;
export const MOST_MOVES = 100;

/** Each attribute follows or opposes the items' tier, as speed and price do, plus its own noise. */
export function drawMarket(attributes: number, items: number, random: Random): Vector[] {
  const tiers = new Float64Array(items).map(() => randomNormal(random));
  return Array.from({ length: attributes }, () => {
    const loading = randomNormal(random);
    return scaled(tiers.map((tier) => loading * tier + randomNormal(random)));
  });
}

/** For the first `count` sliders. */
export function drawTargets(count: number, random: Random): number[] {
  return Array.from({ length: count }, () => SLIDER.highest * random());
}

/** Infinity for a shopper who is still off target after `MOST_MOVES`. */
export function movesNeeded(
  targets: readonly number[],
  matrixAfter: (moves: readonly Move[]) => Matrix,
): number {
  const moves: Move[] = [];
  let positions: number[] = matrixAfter(moves).map(() => SLIDER.start);
  while (moves.length <= MOST_MOVES) {
    const gaps = targets.map((target, attribute) => Math.abs(target - positions[attribute]));
    const attribute = gaps.indexOf(Math.max(...gaps));
    if (gaps[attribute] <= CLOSE_ENOUGH) return moves.length;
    const delta = targets[attribute] - positions[attribute];
    // As in the paper, a drag is coupled by the matrix that came back from the move before it.
    positions = moveSlider(positions, matrixAfter(moves), attribute, targets[attribute]);
    moves.push({ attribute, delta });
  }
  return Infinity;
}
