// Options on their way into an answer.
import { z } from "zod";
import { hashOf } from "../math/random.ts";
import { type Path, Problem, quote } from "../problem.ts";
import { type Catalog, itemCapacity } from "./catalog.ts";
import type { Context } from "./context.ts";
import { type Features, valueFeatures } from "./features.ts";
import { idSchema } from "./fields.ts";
import { type InlineOption, inlineOptionSchema, type Option, unwrapId } from "./items.ts";
import type { Model } from "./model.ts";
import { checkTotals, totalFeatures, wholeOptionSchema } from "./totals.ts";
import { checkValues, knownValues, valuesSchema } from "./values.ts";

/** Anything that a question can show. */
export const shownOptionSchema = z.preprocess(
  unwrapId,
  z.union([idSchema, inlineOptionSchema, wholeOptionSchema]).meta({ id: "ShownOption" }),
);

/** An option as an answer keeps it: every value that the user saw, and no `meta`. */
export const seenOptionSchema = z
  .union([
    wholeOptionSchema.omit({ meta: true }),
    z.strictObject({ id: z.string().optional(), values: valuesSchema }),
  ])
  .meta({ id: "SeenOption" });

export type ShownOption = z.infer<typeof shownOptionSchema>;
export type SeenOption = z.infer<typeof seenOptionSchema>;

export function optionFeatures(model: Model, option: SeenOption, context?: Context): Features {
  return "whole" in option
    ? totalFeatures(model, option, context)
    : valueFeatures(model, option, context);
}

/** With no range, a number's scale is 1. Much larger values would drown every other attribute. */
const LARGEST_UNSCALED = 100;

function checkInline(model: Model, { values, missing }: InlineOption, path: Path): void {
  checkValues(model, values, [...path, "values"], missing);
  for (const { name, isScaled, cells } of model.encodings) {
    if (!isScaled && Math.abs(Number(values[name] ?? cells[0]) - cells[0]) > LARGEST_UNSCALED) {
      const detail = 'has no scale to be read on; give the attribute a "range", or add items';
      throw new Problem("invalid", detail, [...path, "values", name]);
    }
  }
}

/** The same for the same names, in any order. */
export function namesDigest(names: readonly string[]): number {
  return hashOf(JSON.stringify(names.toSorted()));
}

/** What an answer's options are read against. */
export interface OptionContents {
  readonly model: Model;
  readonly catalog: Catalog;
  /** The digests of the attributes' names, as the model had them earlier. */
  readonly formerNames?: readonly number[] | null;
}

/**
 * A question's option may come back after the model has gained or lost an attribute. It is told
 * from a mistake by its id, and by having some value that the model still knows. A misspelt name
 * looks like a gain and a loss at once, so only an item of the catalog may have both. A setting
 * made from ranges has no id, and must have just the names that the model once had.
 */
function asServed(
  { model, catalog, formerNames }: OptionContents,
  option: InlineOption,
): InlineOption {
  const kept = Object.entries(option.values).filter(([name]) => model.fields.has(name));
  const isSetting = model.scales.source === "ranges";
  const mayBeServed = isSetting
    ? formerNames?.includes(namesDigest(Object.keys(option.values)))
    : option.id !== undefined;
  if (!mayBeServed || (kept.length === 0 && Object.keys(option.values).length > 0)) return option;
  const gained = [...model.fields].flatMap(([name, { attribute }]) =>
    Object.hasOwn(option.values, name) || attribute.default !== undefined ? [] : name,
  );
  const hasLost = kept.length < Object.keys(option.values).length;
  const hasGained = gained.some((name) => !option.missing?.includes(name));
  if (hasLost && hasGained && !isSetting && catalog.rowOf(option.id as string) === undefined)
    return option;
  const missing = [...(option.missing ?? []), ...gained];
  return { id: option.id, values: Object.fromEntries(kept), missing };
}

export function resolveOption(
  contents: OptionContents,
  option: ShownOption,
  path: Path,
): SeenOption {
  const { model, catalog } = contents;
  if (typeof option === "string") {
    const row = catalog.rowOf(option);
    if (row !== undefined) return { id: option, values: catalog.valuesAt(row) };
    const detail = `there is no item ${quote(option)}; add it, or send the option as {id, values}`;
    throw new Problem("invalid", detail, path);
  }
  if ("whole" in option) {
    checkTotals(model, option, [...path, "values"]);
    const { meta: _meta, ...seen } = option;
    return seen;
  }
  const inline = asServed(contents, option);
  checkInline(model, inline, path);
  return { id: inline.id, values: knownValues(model, inline.values, inline.missing) };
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
