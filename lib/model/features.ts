// An option as learning sees it.
import type { Values } from "../attributes/kind.ts";
import { createVectors, type Vector } from "../math/vector.ts";
import type { Catalog } from "./catalog.ts";
import type { Context } from "./context.ts";
import { addFactors, blockShares, type LabelGroup } from "./encoding.ts";
import { own } from "./fields.ts";
import type { Model } from "./model.ts";

export type Factors = Vector;

/** A label that an option has, as many times as it counts. */
type Term = readonly [label: string, amount: number];

export interface Features {
  /** NaN where a value is unknown. */
  readonly factors: Factors;
  /** For each of the model's groups. Undefined where a value is unknown. */
  readonly labels: readonly (readonly Term[] | undefined)[];
}

/** For values that a user saw. One that the model has gained since, or can no longer read, is unknown. */
export function valueFeatures(
  model: Model,
  { id, values }: { id?: string | undefined; values: Values },
  context?: Context,
): Features {
  const factors = new Float64Array(model.factorCount);
  for (const encoding of model.encodings) {
    const cell = encoding.field.toCell(own(values, encoding.name));
    addFactors(encoding, cell, blockShares(encoding, context), factors);
  }
  const labels = model.groups.map(({ name, field }) => {
    const held = field ? field.toLabels(values[name]) : id === undefined ? [] : [id];
    return held?.map((label): Term => [label, 1]);
  });
  return { factors, labels };
}

/** An average item. With a slot, what that stands for: "none of these", or a middling rating. */
export function averageFeatures(model: Model, context?: Context, slot?: number): Features {
  const factors = new Float64Array(model.factorCount);
  if (slot !== undefined) factors[slot] = 1;
  for (const encoding of model.encodings) {
    const shares = blockShares(encoding, context);
    encoding.cells.forEach((cell, at) => {
      addFactors(encoding, cell, shares, factors, encoding.shares[at]);
    });
  }
  return { factors, labels: model.groups.map(() => []) };
}

/** An unknown factor takes the mean of these rows' known ones. */
export function rowFactors(
  model: Model,
  catalog: Catalog,
  rows: ArrayLike<number>,
  context: Context | undefined,
  options: Factors[] = createVectors(rows.length, model.factorCount),
): Factors[] {
  for (const encoding of model.encodings) {
    const [cells, shares] = [catalog.column(encoding.column), blockShares(encoding, context)];
    const gaps: Factors[] = [];
    for (let at = 0; at < rows.length; at++) {
      if (Number.isNaN(cells[rows[at]])) gaps.push(options[at]);
      else addFactors(encoding, cells[rows[at]], shares, options[at]);
    }
    if (gaps.length === 0 || gaps.length === rows.length) continue;
    const end = encoding.start + encoding.blocks * encoding.factors.length;
    for (let k = encoding.start; k < end; k++) {
      const mean = options.reduce((sum, each) => sum + each[k], 0) / (rows.length - gaps.length);
      for (const gap of gaps) gap[k] = mean;
    }
  }
  return options;
}

export function rowLabels(
  { column }: LabelGroup,
  catalog: Catalog,
  row: number,
): readonly string[] {
  const value = column === undefined ? catalog.ids[row] : catalog.valueAt(row, column);
  return typeof value === "string" ? [value] : ((value ?? []) as string[]);
}

/** Factors span about 1, so less than this is rounding. */
const LEAST_DIFFERENCE = 1e-11;

/** A factor that is unknown on either side counts as no difference. */
export function subtract(
  left: Factors,
  right: Factors,
  difference: Factors = new Float64Array(left.length),
): Factors {
  for (let k = 0; k < left.length; k++) {
    const gap = left[k] - right[k];
    difference[k] = Math.abs(gap) > LEAST_DIFFERENCE ? gap : 0;
  }
  return difference;
}
