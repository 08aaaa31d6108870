// The slow, plain readings that the library is checked against. They share no code with it.
import { type Random, randomIndex } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import type { Matrix } from "../../lib/sliders/coupling.ts";
import type { Move } from "../../lib/sliders/learning.ts";
import { mean } from "../report.ts";

const ROUNDING = 1e-9;
const BETA = 0.25;
const TAU = 1;

type Orders = (visit: (order: Int32Array) => void) => void;

function swap(order: Int32Array, left: number, right: number): void {
  const item = order[left];
  order[left] = order[right];
  order[right] = item;
}

/** Figure 2, step by step. It allocates nothing per order, so that it is fair to time against. */
function figure2(columns: readonly Vector[], orders: Orders): number[][] {
  const size = columns.length;
  const decays = columns[0].map((_, index) => 1 / (index + 1));
  const sums = new Float64Array(size);
  const positions = new Float64Array(size);
  const totals = new Float64Array(size * size);
  let count = 0;
  orders((order) => {
    for (let f = 0; f < size; f++) {
      const column = columns[f];
      let sum = 0;
      for (let place = 0; place < order.length; place++)
        sum += column[order[place]] * decays[place];
      sums[f] = sum;
    }
    // Counting gives the positions that a sort would, and is quicker for a few attributes.
    positions.fill(0);
    for (let f = 0; f < size; f++) {
      for (let g = 0; g < f; g++) {
        const gap = sums[f] - sums[g];
        const ahead = Math.abs(gap) <= ROUNDING ? 0.5 : Number(gap > 0);
        positions[f] += ahead;
        positions[g] += 1 - ahead;
      }
    }
    for (let f = 0; f < size; f++) {
      for (let g = 0; g < size; g++) totals[f * size + g] += positions[f] - positions[g];
    }
    count++;
  });
  return columns.map((_, f) =>
    columns.map((_, g) => (f === g ? 1 : totals[f * size + g] / count / (size - 1))),
  );
}

/** Over every order, by Heap's algorithm. */
export function literalFigure2(columns: readonly Vector[]): number[][] {
  const order = Int32Array.from(columns[0].keys());
  const counters = new Int32Array(order.length);
  return figure2(columns, (visit) => {
    visit(order);
    for (let level = 1; level < order.length; ) {
      if (counters[level] < level) {
        swap(order, level % 2 === 0 ? 0 : counters[level], level);
        visit(order);
        counters[level]++;
        level = 1;
      } else counters[level++] = 0;
    }
  });
}

/** Over independent full shuffles. An entry's standard error is at most 1 / sqrt(samples). */
export function sampledFigure2(
  columns: readonly Vector[],
  samples: number,
  random: Random,
): number[][] {
  const order = Int32Array.from(columns[0].keys());
  return figure2(columns, (visit) => {
    for (let sample = 0; sample < samples; sample++) {
      for (let last = order.length - 1; last > 0; last--) {
        swap(order, last, randomIndex(last + 1, random));
      }
      visit(order);
    }
  });
}

/** Pearson's correlation of the ranks, with tied values sharing their mean rank. */
export function spearman(left: Vector, right: Vector): number {
  const [x, y] = [left, right].map((column) => {
    const sorted = [...column].sort((a, b) => a - b);
    const ranks = [...column].map((each) => (sorted.indexOf(each) + sorted.lastIndexOf(each)) / 2);
    const centre = mean(ranks);
    return ranks.map((rank) => rank - centre);
  });
  const moment = (a: number[], b: number[]): number => mean(a.map((each, k) => each * b[k]));
  const scale = Math.sqrt(moment(x, x) * moment(y, y));
  return scale > 0 ? moment(x, y) / scale : 0;
}

/** The paper's loop over all pairs of moves, with |delta| and without pairs on one attribute. */
export function doubleLoop(tradeoffs: Matrix, moves: readonly Move[]): number[][] {
  const raw = tradeoffs.map((row) => row.map(() => 0));
  moves.forEach((first, i) => {
    moves.forEach((second, j) => {
      if (first.attribute === second.attribute) return;
      raw[first.attribute][second.attribute] +=
        Math.abs(first.delta) * BETA * Math.exp(-Math.abs(i - j) / (moves.length * TAU));
    });
  });
  return tradeoffs.map((row, f) => {
    const total = raw[f].reduce((sum, each) => sum + each);
    return row.map((entry, g) => entry - entry * (total > 0 ? raw[f][g] / total : 0));
  });
}

/** NaN if either matrix holds one, so that no bound on the gap passes. */
export function largestGap(left: Matrix, right: Matrix): number {
  return left
    .flatMap((row, f) => row.map((entry, g) => Math.abs(entry - right[f][g])))
    .reduce((largest, gap) => Math.max(largest, gap), 0);
}
