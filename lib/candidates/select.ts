// The options that a request is about: the catalog or a list of its own, less what it rules out.
import { z } from "zod";
import type { Field } from "../attributes/kind.ts";
import { LIMITS } from "../limits.ts";
import { Catalog, derive } from "../model/catalog.ts";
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

/** Those of `where`, and those that `near` comes to. */
export function conditionsOf(
  model: Model,
  { where = {}, near }: Selection,
  path: Path,
): [Field, Condition][] {
  const root = [...path, "near", "values"];
  const bounds = Object.entries(near?.values ?? {}).flatMap(
    ([name, value]): [Field, Condition][] => {
      const field = findField(model, name, root);
      checkValue(field, value, root);
      const encoding = model.encodings.find((each) => each.field === field);
      if (!near || !encoding || typeof value !== "number") return [];
      const reach = near.within * (encoding.ends[1] - encoding.ends[0]);
      return [[field, { gte: value - reach, lte: value + reach }]];
    },
  );
  return [...readWhere(model, where, [...path, "where"]), ...bounds];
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
  const { catalog } = candidates;
  const excluded = [...exclude, ...(unseen ? seen() : [])];
  if (conditions.length === 0 && excluded.length === 0) return candidates;
  const rows = filterRows(catalog, candidates.rows, conditions);
  if (excluded.length === 0) return { ...candidates, rows };
  const isOut = new Uint8Array(catalog.size);
  for (const id of excluded) isOut[catalog.rowOf(id) ?? -1] = 1;
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (!isOut[rows[at]]) rows[count++] = rows[at];
  return { ...candidates, rows: rows.subarray(0, count) };
}
