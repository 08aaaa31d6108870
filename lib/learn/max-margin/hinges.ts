import type { Vector } from "../../math/vector.ts";

/** A soft constraint, `row · x >= target`. Each unit of shortfall (ARNAULD's slack) costs `price`. */
export interface Hinge {
  /** The row's non-zero entries, in ascending order of column. */
  readonly columns: readonly number[];
  readonly coefficients: readonly number[];
  readonly target: number;
  /** Infinity makes the constraint hard. */
  readonly price: number;
}

/** Minimize the sum of `movePrices[k] * |x[k]|`, plus what the hinges' shortfalls cost. */
export interface HingeProgram {
  readonly movePrices: Vector;
  readonly hinges: readonly Hinge[];
}

/** Negative where the constraint holds with room to spare. */
export function shortfall({ columns, coefficients, target }: Hinge, point: Vector): number {
  let total = target;
  for (let i = 0; i < columns.length; i++) total -= coefficients[i] * point[columns[i]];
  return total;
}

/** The objective at a point that meets the hard constraints. */
export function objectiveAt({ movePrices, hinges }: HingeProgram, point: Vector): number {
  let total = 0;
  for (let k = 0; k < point.length; k++) total += movePrices[k] * Math.abs(point[k]);
  for (const hinge of hinges) {
    if (Number.isFinite(hinge.price)) total += hinge.price * Math.max(0, shortfall(hinge, point));
  }
  return total;
}
