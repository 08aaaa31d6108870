import { readFileSync } from "node:fs";
import { csvParse } from "d3-dsv";
import { type Random, shuffleRange } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import { scaled } from "./cases.ts";

/** The numeric columns of a CSV file, scaled to [0, 1]. An empty cell is unknown. */
export function readColumns(path: string, random: Random): Vector[] {
  const rows = csvParse(readFileSync(path, "utf8"));
  // Files are often sorted, and the first rows should be a fair sample.
  shuffleRange(rows, 0, rows.length, random);
  const columns = rows.columns
    .map((name) => rows.map((row) => row[name].trim()))
    .filter((cells) => cells.some(Boolean) && cells.every((cell) => Number.isFinite(Number(cell))))
    .map((cells) => scaled(Float64Array.from(cells, (cell) => (cell ? Number(cell) : Number.NaN))));
  if (columns.length < 2) throw new Error(`${path} has fewer than two numeric columns.`);
  return columns;
}
