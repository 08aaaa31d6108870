import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { type Path, Problem, quote } from "../problem.ts";
import { Catalog, itemCapacity } from "./catalog.ts";
import type { Context } from "./context.ts";
import { byName, idSchema, nestsWithin, oneOrKeyed } from "./fields.ts";
import { type InlineOption, type Option, optionSchema } from "./items.ts";
import type { Model } from "./model.ts";
import { rangeOf, scaleOf } from "./ranges.ts";
import { checkTotals, type Totals, totalFactors } from "./totals.ts";
import {
  checkValues,
  type Factors,
  seenFactors,
  toCells,
  toValues,
  type Values,
} from "./values.ts";

/** A whole rendering, as a follow-up question shows it. */
export interface WholeOption {
  readonly id?: string | undefined;
  readonly whole: true;
  readonly values: Totals;
}

/** An option as an answer keeps it: every value that the user saw, and no `meta`. */
export type SeenOption =
  { readonly id?: string | undefined; readonly values: Values } | WholeOption;

export const wholeOptionSchema = z
  .strictObject({
    id: idSchema.optional(),
    whole: z.literal(true),
    values: byName<Totals[string]>("Totals over the rendering's nodes.", oneOrKeyed("number")),
    meta: z
      .unknown()
      .refine((meta) => nestsWithin(meta, LIMITS.depth), "nests too deep")
      .optional()
      .describe("The rendering."),
  })
  .meta({ id: "WholeOption" });

/** A short reply shows an item as `{id}`, which can then be sent back as it is. */
function unwrapId(option: unknown): unknown {
  const isBare =
    typeof option === "object" && option !== null && String(Object.keys(option)) === "id";
  return isBare ? (option as { id: unknown }).id : option;
}

/** Anything that a question can show. */
export const shownOptionSchema = z.preprocess(
  unwrapId,
  z.union([...optionSchema.options, wholeOptionSchema]).meta({ id: "ShownOption" }),
);

export function optionFactors(model: Model, option: SeenOption, context?: Context): Factors {
  return "whole" in option
    ? totalFactors(model, option.values, context)
    : seenFactors(model, option.values, context);
}

export interface Candidates {
  readonly catalog: Catalog;
  /** For each row of `catalog`, its place in the request. */
  readonly indexes?: readonly number[];
  /** The ids that the catalog does not have. */
  readonly unknown?: string[];
}

/** With no range, a number's scale is 1. Much larger values would drown every other attribute. */
const LARGEST_UNSCALED = 100;

function checkInline(model: Model, { values, missing }: InlineOption, path: Path): void {
  checkValues(model, values, [...path, "values"], missing);
  for (const { attribute } of model.encodings) {
    if (attribute.type !== "number" || scaleOf(attribute, model.observed)) continue;
    const [onlyValue = 0] = rangeOf(attribute, model.observed) ?? [];
    if (Math.abs(Number(values[attribute.name]) - onlyValue) > LARGEST_UNSCALED) {
      const detail = 'has no scale to be read on; give the attribute a "range", or add items';
      throw new Problem("invalid", detail, [...path, "values", attribute.name]);
    }
  }
}

export function resolveOption(
  catalog: Catalog,
  option: z.infer<typeof shownOptionSchema>,
  path: Path,
): SeenOption {
  const { model } = catalog;
  if (typeof option !== "string") {
    if ("whole" in option) {
      checkTotals(model, option.values, [...path, "values"]);
      return { id: option.id, whole: true, values: option.values };
    }
    checkInline(model, option, path);
    return {
      id: option.id,
      values: toValues(model, toCells(model, option.values, option.missing)),
    };
  }
  const row = catalog.rowOf(option);
  if (row === undefined) {
    const detail = `there is no item ${quote(option)}; add it, or send the option as {id, values}`;
    throw new Problem("invalid", detail, path);
  }
  return { id: option, values: toValues(model, catalog.cellsAt(row)) };
}

/** Ids are left for the catalog to judge. */
export function checkOptions(model: Model, options: readonly Option[], path: Path): void {
  const capacity = itemCapacity(model.definition);
  if (options.length > capacity) {
    throw new Problem("invalid", `has ${options.length} entries; send at most ${capacity}`, path);
  }
  options.forEach((option, index) => {
    if (typeof option !== "string") checkInline(model, option, [...path, index]);
  });
}

/** Checked options, as a catalog of their own. An id that is listed again counts once. */
export function selectCandidates(source: Catalog, options: readonly Option[]): Candidates {
  const catalog = new Catalog(source.model, options.length);
  const indexes: number[] = [];
  const unknown = new Set<string>();
  options.forEach((option, index) => {
    if (typeof option === "string") {
      const row = source.rowOf(option);
      if (row === undefined) unknown.add(option);
      else if (catalog.rowOf(option) === undefined) catalog.copyRow(source, row);
    } else catalog.addOption(option);
    if (catalog.size > indexes.length) indexes.push(index);
  });
  return { catalog, indexes, unknown: [...unknown] };
}
