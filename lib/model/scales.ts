// How a model's values are spread. It depends on the items that are there now, and on nothing else.
import { z } from "zod";
import { roughly, type Scale, scaleSchema, type Values } from "../attributes/kind.ts";
import { hashOf } from "../math/random.ts";
import { Catalog } from "./catalog.ts";
import type { LabelLists } from "./labels.ts";

export const scalesSchema = z
  .object({
    source: z
      .enum(["items", "layouts", "ranges"])
      .describe("Where they come from. With no items and no layouts, the stated ranges stand."),
    attributes: z.record(z.string(), scaleSchema),
  })
  .meta({ id: "Scales" });

export type Scales = z.infer<typeof scalesSchema>;

export const NO_SCALES: Scales = { source: "ranges", attributes: {} };

/** At least this many rows, and at most twice that, place a quantile to about a percent. */
const SAMPLE = 2048;

/** By id, so that one item more or less leaves the rest of the sample as it is. */
function sampleRows({ ids }: Catalog): number[] {
  const stride = 2 ** Math.max(0, Math.floor(Math.log2(ids.length / SAMPLE)));
  const rows: number[] = [];
  for (let row = 0; row < ids.length; row++)
    if (stride === 1 || (hashOf(ids[row] ?? String(row)) >>> 8) % stride === 0) rows.push(row);
  return rows;
}

function measureLabels(lists: LabelLists, sample: Float64Array): Scale {
  const counts = new Map<string, number>();
  let total = 0;
  for (const label of Array.from(sample, (cell) => lists.at(cell)).flat()) {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    total++;
  }
  const squares = [...counts.values()].reduce((sum, count) => sum + count * count, 0);
  return { perItem: roughly(total / sample.length), variety: roughly(total ** 2 / (squares || 1)) };
}

/** From the catalog or, for a model that has none, from the options of its layouts. */
export function scalesOf(items: Catalog, layoutValues: readonly Values[] = []): Scales {
  const options = layoutValues.map((values) => ({ values }));
  const hasItems = items.size > 1 || options.length === 0;
  const catalog = hasItems ? items : Catalog.of(items.attributes, options);
  if (catalog.size === 0) return NO_SCALES;
  const rows = sampleRows(catalog);
  const entries = catalog.fields.flatMap((field, column): [string, Scale][] => {
    const cells = catalog.column(column);
    const isKnown = (cell: number): boolean => !Number.isNaN(cell);
    const sampled = Float64Array.from(rows, (row) => cells[row]).filter(isKnown);
    // Few of a large catalog's items may have a value at all.
    const sample = (sampled.length > 1 ? sampled : cells.filter(isKnown)).sort();
    if (sample.length === 0) return [];
    const scale = field.isSparse
      ? measureLabels(catalog.lists[column] as LabelLists, sample)
      : field.measure(sample, cells);
    return [[field.attribute.name, scale]];
  });
  return { source: hasItems ? "items" : "layouts", attributes: Object.fromEntries(entries) };
}
