import { z } from "zod";
import type { Catalog } from "./catalog.ts";
import { type ObservedRanges, widenedRanges } from "./ranges.ts";
import { toValues, type Values } from "./values.ts";

export type Scales = ObservedRanges;

export const scalesSchema = z
  .record(z.string(), z.array(z.number()).length(2).readonly())
  .describe("For each number without a `range`, the spread of the items and the layouts.");

export function scalesOf(catalog: Catalog, layoutValues: readonly Values[]): Scales {
  const { model } = catalog;
  const items = catalog.ids.map((_, row) => ({
    values: toValues(model, catalog.cellsAt(row)),
    missing: catalog.missingAt(row),
  }));
  const options = layoutValues.map((values) => ({ values }));
  return widenedRanges(model.definition, {}, [...items, ...options]);
}
