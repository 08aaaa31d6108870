// The options that a request is about: the catalog or a list of its own, less what it rules out.
import { z } from "zod";
import type { Field } from "../attributes/kind.ts";
import { LIMITS } from "../limits.ts";
import { Catalog, derive } from "../model/catalog.ts";
import type { Encoding } from "../model/encoding.ts";
import { idSchema, listOf } from "../model/fields.ts";
import { type Option, optionSchema } from "../model/items.ts";
import type { Model } from "../model/model.ts";
import { checkOptions } from "../model/options.ts";
import { checkValue, findField, valuesSchema } from "../model/values.ts";
import type { Path } from "../problem.ts";
import { type Condition, filterRows, readWhere, whereSchema } from "./filter.ts";

export const candidateFields = {
  items: listOf(optionSchema, 0, LIMITS.items)
    .optional()
    .describe("The candidates. Without it, the whole catalog."),
  where: whereSchema.optional(),
  near: z
    .strictObject({ values: valuesSchema, within: z.number().min(0).max(1) })
    .optional()
    .describe(
      "Only candidates whose numbers lie within this share of their range from these values.",
    ),
  exclude: listOf(idSchema, 0, LIMITS.items).optional().describe("Ids to leave out."),
  unseen: z.boolean().optional().describe("Leaves out what the user has answered about."),
};

export type Selection = z.infer<z.ZodObject<typeof candidateFields>>;

/** Options of which the app will use one: items, or what one node of a layout can be. */
export interface Candidates {
  readonly catalog: Catalog;
  /** In rising order. They must not be changed. */
  readonly rows: Int32Array;
  /** For each row of `catalog`, its place in the request. */
  readonly indexes?: readonly number[];
  /** The ids that were listed, and that the catalog does not have. */
  readonly unknown?: string[];
  /** The row in use, where that need not be the one with the highest score. */
  readonly incumbent?: number;
  /** Where they sit, if they are a part of something. Their ids then name no items. */
  readonly place?: { readonly layout?: string; readonly node: string };
  /** Of options that were made up: the rows from here on are a fair sample, and not worth offering. */
  readonly sampleFrom?: number;
}

export function allOf(catalog: Catalog): Candidates {
  const rows = derive(catalog, allOf, () => new Int32Array(catalog.size).map((_, row) => row));
  return { catalog, rows };
}

/** An id that is listed again counts once. */
function listed(source: Catalog, options: readonly Option[]): Candidates {
  const catalog = new Catalog(source.attributes, options.length);
  const indexes: number[] = [];
  const unknown = new Set<string>();
  options.forEach((option, index) => {
    if (typeof option === "string") {
      const row = source.rowOf(option);
      if (row === undefined) unknown.add(option);
      else if (catalog.rowOf(option) === undefined) catalog.copy(source, row);
    } else catalog.add(option);
    if (catalog.size > indexes.length) indexes.push(index);
  });
  return { ...allOf(catalog), indexes, unknown: [...unknown] };
}

/** Rounded beside the larger of its terms, so that -0.3 and three steps of 0.1 come to 0. */
export function stepFrom(origin: number, step: number, steps: number): number {
  const size = Math.max(Math.abs(origin), step * Math.abs(steps), step);
  const decimals = 11 - Math.floor(Math.log10(size));
  return Number((origin + step * steps).toFixed(Math.max(0, Math.min(100, decimals)))) || 0;
}

/** The setting that options can be made at, and that lies closest to `value`. */
function closestSetting(
  { field: { step, origin }, ends: [low, high] }: Encoding,
  value: number,
): number {
  const within = Math.max(low, Math.min(high, value));
  if (!step) return within;
  const [first, last] = [
    Math.ceil((low - origin) / step),
    Math.floor((high - origin) / step + 1e-9),
  ];
  const steps = Math.max(first, Math.min(last, Math.round((within - origin) / step)));
  return stepFrom(origin, step, steps);
}

/** Those of `where`, and those that `near` comes to. Options that are `madeUp` keep to their ranges. */
export function conditionsOf(
  model: Model,
  { where = {}, near }: Selection,
  path: Path,
  madeUp = false,
): [Field, Condition][] {
  const root = [...path, "near", "values"];
  const bounds = Object.entries(near?.values ?? {}).flatMap(
    ([name, value]): [Field, Condition][] => {
      const field = findField(model, name, root);
      if (value !== null) checkValue(field, value, root);
      const encoding = model.encodings.find((each) => each.field === field);
      if (!near || !encoding || typeof value !== "number") return [];
      const reach = near.within * (encoding.ends[1] - encoding.ends[0]);
      const centre = madeUp ? closestSetting(encoding, value) : value;
      // A setting off the steps, or out of the range, is as near as the closest one that is not.
      const around = Math.abs(centre - value) < reach ? value : centre;
      return [[field, { gte: around - reach, lte: around + reach }]];
    },
  );
  return [...readWhere(model, where, [...path, "where"]), ...bounds];
}

export function without(candidates: Candidates, ids: readonly string[]): Candidates {
  const { catalog, rows } = candidates;
  const out = ids.flatMap((id) => catalog.rowOf(id) ?? []);
  if (out.length === 0) return candidates;
  const isOut = new Uint8Array(catalog.size);
  for (const row of out) isOut[row] = 1;
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (!isOut[rows[at]]) kept[count++] = rows[at];
  return { ...candidates, rows: kept.subarray(0, count) };
}

/** `seen` gives the ids that the user has answered about. */
export function selectCandidates(
  { model, catalog: source }: { model: Model; catalog: Catalog },
  selection: Selection,
  seen: () => readonly string[],
  path: Path = [],
): Candidates {
  const { items, exclude = [], unseen } = selection;
  if (items) checkOptions(model, items, [...path, "items"]);
  const conditions = conditionsOf(model, selection, path);
  const candidates = items ? listed(source, items) : allOf(source);
  const { catalog, rows } = candidates;
  const met =
    conditions.length > 0
      ? { ...candidates, rows: filterRows(catalog, rows, conditions) }
      : candidates;
  return without(met, [...exclude, ...(unseen ? seen() : [])]);
}
