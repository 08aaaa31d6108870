import { LIMITS } from "../limits.ts";
import { createVectors, type Vector } from "../math/vector.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import type { Context } from "./context.ts";
import type { Attribute } from "./definition.ts";
import { addFactors, type Encoding } from "./encoding.ts";
import { byName } from "./fields.ts";
import type { Model } from "./model.ts";

export type Value = number | boolean | string;
export type Values = Record<string, Value>;

/** One number per attribute: itself, 0 or 1, or a category's position. NaN is an unknown value. */
export type Cells = Vector;
export type Factors = Vector;

export const valuesSchema = byName<Value>("A value for each attribute that has no default.", {
  type: ["number", "boolean", "string"],
});

export function findEncoding(
  byName: ReadonlyMap<string, Encoding>,
  name: string,
  path: Path,
): Encoding {
  const encoding = byName.get(name);
  if (encoding) return encoding;
  const detail = `is not an attribute of this model; use ${quoteList([...byName.keys()])}`;
  throw new Problem("invalid", detail, [...path, name]);
}

/** Refuses values that the model cannot read, or that lack one not declared `missing`. */
export function checkValues(
  model: Model,
  values: Values,
  path: Path,
  missing: readonly string[] = [],
): void {
  for (const name of Object.keys(values)) {
    const encoding = findEncoding(model.byName, name, path);
    if (Number.isNaN(toCell(encoding, values[name]))) {
      const detail = `must be ${expectation(encoding.attribute)}, not ${quote(values[name])}`;
      throw new Problem("invalid", detail, [...path, name]);
    }
  }
  for (const { attribute } of model.encodings) {
    const isGiven = Object.hasOwn(values, attribute.name) || missing.includes(attribute.name);
    if (!isGiven && attribute.default === undefined) {
      const detail = `is missing; send ${expectation(attribute)}, or give the attribute a default`;
      throw new Problem("invalid", detail, [...path, attribute.name]);
    }
  }
}

function expectation(attribute: Attribute): string {
  if (attribute.type === "category") return `one of ${quoteList(attribute.values)}`;
  if (attribute.type === "boolean") return "true or false";
  return `a finite number within ±${LIMITS.magnitude.toExponential()}`;
}

function toCell({ attribute, positions }: Encoding, value: unknown): number {
  if (positions) return positions.get(value) ?? Number.NaN;
  if (typeof value !== attribute.type) return Number.NaN;
  return Math.abs(Number(value)) <= LIMITS.magnitude ? Number(value) : Number.NaN;
}

/** A value stored under an earlier definition may no longer be readable: it becomes unknown. */
function readCells(model: Model, values: Values, useDefaults: boolean): Cells {
  const cells = new Float64Array(model.encodings.length);
  for (let column = 0; column < cells.length; column++) {
    const encoding = model.encodings[column];
    const { name, default: fallback } = encoding.attribute;
    if (Object.hasOwn(values, name)) cells[column] = toCell(encoding, values[name]);
    else cells[column] = useDefaults ? toCell(encoding, fallback) : Number.NaN;
  }
  return cells;
}

export function toCells(model: Model, values: Values, missing?: readonly string[]): Cells {
  const cells = readCells(model, values, true);
  if (!missing) return cells;
  return cells.map((cell, column) =>
    missing.includes(model.encodings[column].attribute.name) ? Number.NaN : cell,
  );
}

/** For values that a user saw. A default set since then was not on the screen. */
export function seenFactors(model: Model, values: Values, context?: Context): Factors {
  return toFactors(model, readCells(model, values, false), context);
}

/** The known values, defaults included. */
export function toValues(model: Model, cells: Cells): Values {
  const values: Values = {};
  model.encodings.forEach(({ attribute }, column) => {
    const cell = cells[column];
    if (Number.isNaN(cell)) return;
    if (attribute.type === "category") values[attribute.name] = attribute.values[cell];
    else values[attribute.name] = attribute.type === "boolean" ? cell === 1 : cell;
  });
  return values;
}

export function toFactors(model: Model, cells: Cells, context?: Context): Factors {
  const factors = new Float64Array(model.factorCount);
  for (let column = 0; column < cells.length; column++) {
    addFactors(model.encodings[column], cells[column], context, factors);
  }
  return factors;
}

/** "None of these" is an option in the middle of every range, plus a factor of its own. */
export function noneFactors(model: Model, context?: Context): Factors {
  const factors = new Float64Array(model.factorCount);
  factors[model.factorCount - 1] = 1;
  for (const encoding of model.encodings) {
    const cells = encoding.positions ? [...encoding.positions.values()] : [encoding.middle];
    for (const cell of cells) addFactors(encoding, cell, context, factors, 1 / cells.length);
  }
  return factors;
}

/** Each option's difference from `origin`. */
export function measureFrom(origin: Factors, options: readonly Factors[]): Factors[] {
  return createVectors(options.length, origin.length).map((difference, index) =>
    subtract(options[index], origin, difference),
  );
}

/** A factor that is unknown on either side counts as no difference. */
export function subtract(
  left: Factors,
  right: Factors,
  difference: Factors = new Float64Array(left.length),
): Factors {
  for (let k = 0; k < left.length; k++) difference[k] = left[k] - right[k] || 0;
  return difference;
}
