// An attribute's mean position is the sum of its chances of being ahead of each other one. For a
// pair, an order matches the items' differences with the decays, and the sign of the sum decides.
// The few matches that sway that sum are enumerated, and a smooth curve stands in for the rest.

import type { Vector } from "../../math/vector.ts";
import { countSteps } from "../../work.ts";
import { decay, TIE } from "./tally.ts";

/** The work grows with the number of orders. Past this, sampling is cheaper at many attributes. */
export const MOST_CONDITIONED = 10;

// These four are tuned against enumeration, trading the worst error against time.
/** A branch is split while its orders, times its outlier's share of the squares, exceed this. */
const MOST_SMOOTHED = 2900;
/** An entry averages over an attribute's rivals. With fewer than this, each must be finer. */
const ENOUGH_RIVALS = 5;
/** With this share of the squares, an item's place matters more than who takes the best place. */
const DOMINANT_SHARE = 0.35;
/** A branch this many deviations from zero is too nearly decided to split. */
const DECIDED = 2.5;

/** The triweight curve ends three deviations from its mean. */
const REACH = 3;
/** No ten numbers are more skewed than this, so anything beyond it comes from rounding. */
const MOST_SKEW = 3;

/** What is still to be matched. Level s holds s differences and s decays, both ascending. */
interface Level {
  readonly differences: number[];
  readonly decays: number[];
  /** The s! orders of this level, over the most that one curve may stand for. */
  readonly load: number;
}

export function conditionedPositions(columns: readonly Vector[]): Vector {
  const items = columns[0].length;
  const mostSmoothed = MOST_SMOOTHED * Math.min(1, (columns.length - 1) / ENOUGH_RIVALS);
  const levels: Level[] = [];
  const decays: number[] = [];
  for (let size = 0, orders = 1; size <= items; orders *= ++size) {
    levels.push({
      differences: decays.slice(),
      decays: decays.slice(),
      load: orders / mostSmoothed,
    });
    decays.unshift(decay(size));
  }
  const positions = new Float64Array(columns.length);
  for (let left = 0; left < columns.length; left++) {
    for (let right = 0; right < left; right++) {
      sortDifferences(levels[items].differences, columns[left], columns[right]);
      const chance = Math.min(1, Math.max(0, chanceAhead(levels, items, 0, 1)));
      positions[left] += chance;
      positions[right] += 1 - chance;
    }
  }
  return positions;
}

function sortDifferences(sorted: number[], left: Vector, right: Vector): void {
  for (let item = 0; item < sorted.length; item++) {
    const difference = left[item] - right[item];
    let slot = item;
    for (; slot > 0 && sorted[slot - 1] > difference; slot--) sorted[slot] = sorted[slot - 1];
    sorted[slot] = difference;
  }
}

/**
 * The chance that `lead` plus a random matching of a level is above zero, with a tie as a half.
 * `copies` counts the branches that this one stands for, since equal differences branch alike.
 */
function chanceAhead(levels: Level[], size: number, lead: number, copies: number): number {
  const { differences, decays } = levels[size];
  const rest = size - 1;
  countSteps(40 * size);
  let [least, most, itemMean, placeMean] = [lead, lead, 0, 0];
  for (let k = 0; k < size; k++) {
    least += differences[k] * decays[rest - k];
    most += differences[k] * decays[k];
    itemMean += differences[k];
    placeMean += decays[k];
  }
  // By the rearrangement inequality, no matching falls outside these two.
  if (outcome(least) === outcome(most)) return outcome(least);

  itemMean /= size;
  placeMean /= size;
  let [itemSquares, itemCubes, placeSquares, placeCubes] = [0, 0, 0, 0];
  for (let k = 0; k < size; k++) {
    const x = differences[k] - itemMean;
    const w = decays[k] - placeMean;
    itemSquares += x * x;
    itemCubes += x * x * x;
    placeSquares += w * w;
    placeCubes += w * w * w;
  }
  const outlier = differences[rest] - itemMean > itemMean - differences[0] ? rest : 0;
  const byPlace = (differences[outlier] - itemMean) ** 2 > DOMINANT_SHARE * itemSquares;

  // Taking a deviation x out of a list moves its mean by -x * shift, and its central sums as below.
  const shift = 1 / rest;
  const squareLoss = size * shift;
  const cubeLoss = squareLoss * (size + 1) * shift;
  // A random matching's variance and third moment are the lists' central sums times these.
  const varianceScale = 1 / (rest - 1);
  const thirdScale = rest / ((rest - 1) * (rest - 2));
  const below = levels[rest];
  let total = 0;
  for (let start = 0, end = 1; start < size; start = end++) {
    if (!byPlace) while (end < size && differences[end] === differences[start]) end++;
    const count = end - start;
    const item = byPlace ? outlier : start;
    const place = byPlace ? start : rest;
    const x = differences[item] - itemMean;
    const w = decays[place] - placeMean;
    const nextLead = lead + differences[item] * decays[place];
    const centre = itemMean - x * shift;
    const squares = itemSquares - x * x * squareLoss;
    const mean = nextLead + rest * centre * (placeMean - w * shift);
    const variance = squares * (placeSquares - w * w * squareLoss) * varianceScale;
    if (mean * mean >= REACH * REACH * variance) {
      total += count * outcome(mean);
      continue;
    }
    const highest = differences[item === rest ? rest - 1 : rest];
    const farthest = Math.max(highest - centre, centre - differences[item === 0 ? 1 : 0]);
    const coarse = copies * count * below.load * farthest * farthest > squares;
    // The third moment's formula needs three entries, so the last levels are never split.
    if (coarse && rest > 3 && mean * mean < DECIDED * DECIDED * variance) {
      for (let k = 0; k < rest; k++) {
        below.differences[k] = differences[k < item ? k : k + 1];
        below.decays[k] = decays[k < place ? k : k + 1];
      }
      total += count * chanceAhead(levels, rest, nextLead, copies * count);
    } else {
      const cubes = itemCubes + x * (3 * itemSquares * shift - x * x * cubeLoss);
      const decayCubes = placeCubes + w * (3 * placeSquares * shift - w * w * cubeLoss);
      total += count * smoothChance(mean, variance, cubes * decayCubes * thirdScale);
    }
  }
  return total / size;
}

function outcome(sum: number): number {
  return Math.abs(sum) <= TIE ? 0.5 : Number(sum > 0);
}

/**
 * The chance of a value above zero, with Edgeworth's term for skew. The triweight density,
 * 35/32 (1 - x^2)^3, replaces the normal one: it is bounded, as the sum is, and a polynomial.
 */
function smoothChance(mean: number, variance: number, thirdMoment: number): number {
  if (variance <= TIE * TIE) return outcome(mean);
  const inverse = 1 / Math.sqrt(variance);
  const skew = Math.min(MOST_SKEW, Math.max(-MOST_SKEW, thirdMoment * inverse * inverse * inverse));
  const z = mean * inverse;
  const x = z * (1 / REACH);
  const square = x * x;
  const area = x * (1 + square * (-1 + square * (3 / 5 - square * (1 / 7))));
  const height = (1 - square) * (1 - square) * (1 - square) * (1 / REACH);
  return 0.5 + (35 / 32) * (area + skew * (1 / 6) * (z * z - 1) * height);
}
