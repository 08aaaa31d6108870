// The range of a proposed number, and the values that lie far outside the rest.

import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import type { ProblemLog } from "../problems.ts";
import { labelOf } from "../table/names.ts";
import type { Binding, Reading } from "./reader.ts";

/** The bulk of a column leaves out this share at each end. */
const TAIL = 0.1;
/** In widths of the bulk. Real prices are skewed, so only an extra digit or two should count. */
const FENCE = 10;
/** Fewer values have no bulk. */
const FEWEST = 8;

/** Tells `log` of outliers, and gives the attribute with a range that spans the other values. */
export function withRange(
  { attribute, survey }: Binding,
  readings: readonly Reading[],
  rows: readonly number[],
  log: ProblemLog,
): Attribute {
  if (attribute.type !== "number") return attribute;
  const all = new Float64Array(readings.length);
  for (let index = 0; index < all.length; index++) {
    all[index] = Number(readings[index].values[attribute.name] ?? Number.NaN);
  }
  const sorted = all.filter((value) => !Number.isNaN(value)).sort();
  const tail = Math.ceil((sorted.length - 1) * TAIL);
  const [low, high] = [sorted[tail], sorted[sorted.length - 1 - tail]];
  const reach = sorted.length >= FEWEST && high > low ? FENCE * (high - low) : Infinity;
  const usual = sorted.filter((value) => !(value < low - reach || value > high + reach));
  const range: [number, number] = [usual[0], usual[usual.length - 1]];
  const others = sorted.length - usual.length - 1;
  if (others >= 0) {
    const value = sorted.at(-1) === range[1] ? sorted[0] : sorted[sorted.length - 1];
    const place = {
      row: rows[all.indexOf(value)],
      column: labelOf(survey.column),
      value: `${value}`,
    };
    const more = others > 0 ? `, as ${others === 1 ? "is one other" : `are ${others} others`}` : "";
    log.add(
      "note",
      place,
      `is far from the usual ${range.join(" to ")}${more}; it was kept, so check it`,
    );
  }
  return range[1] - range[0] >= LIMITS.narrowestRange ? { ...attribute, range } : attribute;
}

/** A study's model makes up options of its own, which must not offer half a change of trains. */
export function withStep(attribute: Attribute, readings: readonly Reading[]): Attribute {
  if (attribute.type !== "number" || !attribute.range) return attribute;
  const isWhole = readings.every(({ values }) => Number.isInteger(values[attribute.name] ?? 0));
  return isWhole ? { ...attribute, step: 1 } : attribute;
}
