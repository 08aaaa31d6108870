// The values of a whole rendering are totals over its parts: a sum for a number, a count for a
// boolean, and a count of each value for a category.
import { LIMITS } from "../limits.ts";
import { type Path, Problem } from "../problem.ts";
import type { Context } from "./context.ts";
import { addFactors, type Encoding } from "./encoding.ts";
import type { Model } from "./model.ts";
import { type Cells, type Factors, findEncoding } from "./values.ts";

export type Totals = Record<string, number | Record<string, number>>;

/** Adds up the parts' known values, each as many times as it counts. */
export function sumTotals(model: Model, parts: readonly { cells: Cells; count: number }[]): Totals {
  const entries = model.encodings.map(({ attribute }, column) => {
    const total = (amount: (cell: number) => number): number =>
      parts.reduce((sum, { cells, count }) => sum + count * (amount(cells[column]) || 0), 0);
    if (attribute.type !== "category") return [attribute.name, total((cell) => cell)];
    const counts = attribute.values.map((value, position) => [
      value,
      total((cell) => Number(cell === position)),
    ]);
    return [attribute.name, Object.fromEntries(counts)];
  });
  return Object.fromEntries(entries);
}

function isAmount(amount: unknown): amount is number {
  return typeof amount === "number" && Math.abs(amount) <= LIMITS.magnitude ** 2;
}

/** The cells that a total stands for, each with its count. Nothing if it cannot be read. */
function readTotal(
  { positions }: Encoding,
  total: unknown,
): [cell: number, count: number][] | undefined {
  if (!positions) return isAmount(total) ? [[total, 1]] : undefined;
  if (typeof total !== "object" || total === null) return undefined;
  const counts = Object.entries(total).map(([value, count]): [number, number] => [
    positions.get(value) ?? -1,
    count,
  ]);
  return counts.every(([position, count]) => position >= 0 && isAmount(count)) ? counts : undefined;
}

export function checkTotals(
  model: Model,
  totals: Readonly<Record<string, unknown>>,
  path: Path,
): void {
  for (const [name, total] of Object.entries(totals)) {
    const encoding = findEncoding(model.byName, name, path);
    if (readTotal(encoding, total)) continue;
    const expected = encoding.positions
      ? "an object with a count for each of its values"
      : "a finite number";
    throw new Problem("invalid", `in a whole rendering, must be ${expected}`, [...path, name]);
  }
}

/** A total that is missing or cannot be read is unknown. */
export function totalFactors(
  model: Model,
  totals: Readonly<Record<string, unknown>>,
  context: Context | undefined,
): Factors {
  const factors = new Float64Array(model.factorCount);
  for (const encoding of model.encodings) {
    const counts = readTotal(encoding, totals[encoding.attribute.name]) ?? [[Number.NaN, 1]];
    for (const [cell, count] of counts) addFactors(encoding, cell, context, factors, count);
  }
  return factors;
}
