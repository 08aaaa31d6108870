import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { Problem, quote } from "../problem.ts";
import { idSchema, listOf, nameSchema, nestsWithin } from "./fields.ts";
import type { Model } from "./model.ts";
import { checkValues, valuesSchema } from "./values.ts";

/** A number such as 1e999 is read as Infinity, and would be stored as null. */
function holdsFinite(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  return typeof value !== "object" || value === null || Object.values(value).every(holdsFinite);
}

const utf8 = new TextEncoder();

const metaSchema = z
  .unknown()
  .refine((meta) => nestsWithin(meta, LIMITS.depth) && holdsFinite(meta), {
    error: `must hold only finite numbers, and nest at most ${LIMITS.depth} deep`,
    abort: true,
  })
  .refine(
    (meta) => utf8.encode(JSON.stringify(meta)).length <= LIMITS.metaBytes,
    `must be at most ${LIMITS.metaBytes} bytes as JSON; link to anything larger`,
  )
  .describe("Any JSON, such as a name and a picture. It is only passed along.");

export const itemSchema = z
  .strictObject({
    id: idSchema,
    values: valuesSchema.default({}),
    meta: metaSchema.optional(),
    // Never short, since it sits within two other lists.
    missing: listOf(nameSchema, 0, LIMITS.factors, 0)
      .optional()
      .describe("Attributes whose values are unknown."),
  })
  .meta({ id: "Item" });

export const itemsSchema = listOf(itemSchema, 0, LIMITS.items);

export const inlineOptionSchema = itemSchema
  .partial({ id: true })
  .extend({ values: valuesSchema })
  .meta({ id: "InlineOption" });

/** A plain item, and any item in a short reply, is `{id}`. That can be sent back as it is. */
export function unwrapId(option: unknown): unknown {
  if (typeof option !== "object" || option === null || !("id" in option)) return option;
  return Object.keys(option).every((key) => key === "id" || key === "meta") ? option.id : option;
}

export const optionSchema = z.preprocess(
  unwrapId,
  z
    .union([idSchema, inlineOptionSchema])
    .meta({ id: "Option", description: "An item's id, or values that are taken as given." }),
);

export type Item = z.infer<typeof itemSchema>;
export type InlineOption = z.infer<typeof inlineOptionSchema>;
export type Option = z.infer<typeof optionSchema>;

/** Two items under one id would silently become one. */
export function checkItems(model: Model, items: readonly Item[]): void {
  const firstUse = new Map<string, number>();
  items.forEach(({ id, values, missing }, index) => {
    checkValues(model, values, [index, "values"], missing);
    if (firstUse.has(id)) {
      const detail = `${quote(id)} is also the id of item [${firstUse.get(id)}]; send each id once`;
      throw new Problem("invalid", detail, [index, "id"]);
    }
    firstUse.set(id, index);
  });
}
