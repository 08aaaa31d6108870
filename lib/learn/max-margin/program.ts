import {
  compareVectors,
  createVectors,
  dot,
  largestMagnitude,
  type Vector,
} from "../../math/vector.ts";
import type { Model } from "../../model/model.ts";
import { TUNING } from "../../tuning.ts";
import type { Constraint } from "../constraints.ts";
import type { Hinge, HingeProgram } from "./hinges.ts";

/**
 * ARNAULD eq. 6 to 10 with the margin fixed at 1, which bounds it. docs/methods.md writes it out.
 * Each variable but the last is a factor's move away from its prior weight; the last is m'.
 */
export interface MaxMarginProgram extends HingeProgram {
  readonly factors: readonly number[];
}

/** Entries this far below a row's largest are dropped: a pivot on one would swamp the tableau. */
export const NEGLIGIBLE = 1e-6;
/** An option that gains less than this share of what it loses cannot overturn the prior alone. */
export const SMALLEST_GAIN = 1e-3;

/** A constraint whose labels, and whatever else the program does not learn, add `offset` to its gap. */
export type Inequality = Pick<Constraint, "kind" | "difference" | "attention" | "vagueness"> & {
  readonly offset?: number;
};

interface Row {
  readonly direction: Vector;
  readonly isTie: boolean;
  readonly offset: number;
  /** A vague constraint, or one that the user may not have weighed, counts for less than 1. */
  count: number;
}

/** Each difference is scaled to a largest entry of 1, so close and far pairs count alike. */
function toRows(constraints: readonly Inequality[], size: number): Row[] {
  const ties = constraints.filter(({ kind }) => kind === "tie");
  const directions = createVectors(constraints.length + ties.length, size);
  // A tie has a row for each side.
  return [...constraints, ...ties].map((constraint, row) => {
    const { kind, difference, offset = 0, attention = 1, vagueness = 1 } = constraint;
    const scale = (row < constraints.length ? 1 : -1) * largestMagnitude(difference);
    const direction = directions[row];
    for (let k = 0; k < size; k++) {
      const entry = difference[k] / scale;
      if (Math.abs(entry) >= NEGLIGIBLE) direction[k] = entry;
    }
    return {
      direction,
      isTie: kind === "tie",
      offset: offset / scale,
      count: attention / vagueness,
    };
  });
}

function compareRows(left: Row, right: Row): number {
  return (
    Number(left.isTie) - Number(right.isTie) ||
    compareVectors(left.direction, right.direction) ||
    left.offset - right.offset
  );
}

/** The optimum need not be unique, so the rows' order must not depend on the answers' order. */
function mergeRows(rows: Row[]): Row[] {
  const merged: Row[] = [];
  for (const row of rows.sort(compareRows)) {
    const last = merged.at(-1);
    if (last && compareRows(last, row) === 0) last.count += row.count;
    else merged.push(row);
  }
  return merged;
}

/** The most that moving one weight by 1, away from its bound, adds to the row. */
function largestGain(direction: Vector, directed: readonly boolean[]): number {
  let gain = 0;
  for (let k = 0; k < direction.length; k++) {
    gain = Math.max(gain, directed[k] ? direction[k] : Math.abs(direction[k]));
  }
  return gain;
}

function answerHinges(model: Model, rows: Row[], factors: number[], total: number): Hinge[] {
  const { prior, directed } = model;
  // Measuring a row by its gain makes a lone answer flip its pair, however little the winner gains.
  // As evidence grows the measure tends to 1, or one slip on a lopsided pair would outvote the rest.
  const leastMeasure = Math.max(SMALLEST_GAIN, 1 - 1 / (total * prior.sampleSize));
  return rows.map(({ direction, isTie, offset, count }) => {
    const columns: number[] = [];
    const coefficients: number[] = [];
    for (let column = 0; column < factors.length; column++) {
      const entry = direction[factors[column]];
      if (entry === 0) continue;
      columns.push(column);
      coefficients.push(entry);
    }
    const gain = isTie ? 0 : largestGain(direction, directed);
    const measure = gain > 0 ? Math.max(gain, leastMeasure) : 1;
    return {
      columns,
      coefficients,
      target: (isTie ? 0 : measure) - dot(direction, prior.weights) - offset,
      price: (count * TUNING.slackPrice) / (prior.sampleSize * measure),
    };
  });
}

/** Eq. 9, which holds each move within m' or pays for the excess, and u >= 0. */
function priorHinges({ prior, directed }: Model, factors: number[]): Hinge[] {
  const band = factors.length;
  const hinges: Hinge[] = [];
  factors.forEach((factor, column) => {
    for (const sign of [1, -1]) {
      hinges.push({ columns: [column, band], coefficients: [sign, 1], target: 0, price: 1 });
    }
    if (directed[factor]) {
      const target = -prior.weights[factor];
      hinges.push({ columns: [column], coefficients: [1], target, price: Infinity });
    }
  });
  return hinges;
}

export function maxMarginProgram(
  model: Model,
  constraints: readonly Inequality[],
): MaxMarginProgram {
  const rows = mergeRows(toRows(constraints, model.factorCount));
  const factors = [...model.directed.keys()].filter((factor) =>
    rows.some(({ direction }) => direction[factor] !== 0),
  );
  const movePrices = new Float64Array(factors.length + 1).fill(TUNING.movePrice);
  movePrices[factors.length] = Math.sqrt(constraints.length + factors.length);
  const hinges = [
    ...answerHinges(model, rows, factors, constraints.length),
    ...priorHinges(model, factors),
  ];
  return { factors, movePrices, hinges };
}
