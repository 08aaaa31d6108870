// A whole rendering, whose values are totals over its parts: a sum for a number, a count for a
// boolean, and a count of each value for a category or tags.

import { z } from "zod";
import type { Field, Value } from "../attributes/kind.ts";
import { choicesSchema } from "../layout/definition.ts";
import { LAYOUT_LIMITS } from "../layout/limits.ts";
import { LIMITS } from "../limits.ts";
import { type Path, Problem } from "../problem.ts";
import { countSteps } from "../work.ts";
import type { Context } from "./context.ts";
import { addFactors, blockShares, type Encoding, isCurved } from "./encoding.ts";
import type { Features } from "./features.ts";
import { byName, idSchema, nestsWithin, oneOrKeyed, own } from "./fields.ts";
import type { Model } from "./model.ts";
import { findField } from "./values.ts";

type Counts = Record<string, number>;

/** The log keeps these, and no layout is at hand to check them against. */
const screenChoicesSchema = choicesSchema.refine((choices) => {
  const texts = Object.entries(choices ?? {}).flat();
  return (
    texts.length <= 2 * LAYOUT_LIMITS.nodes && texts.every((text) => z.validate(idSchema, text))
  );
}, "must be sent back as the follow-up gave it");

export const wholeOptionSchema = z
  .strictObject({
    id: idSchema.optional(),
    whole: z.literal(true),
    values: byName<number | Counts>("Totals over the rendering's nodes.", oneOrKeyed("number")),
    counts: byName<Counts>("For a curve, which a sum cannot tell: how often each value occurs.", {
      type: "object",
      additionalProperties: { type: "number" },
    }).optional(),
    shows: z
      .strictObject({ critique: idSchema, choices: screenChoicesSchema })
      .optional()
      .describe("After a critique: the screen that holds if this option is chosen."),
    meta: z
      .unknown()
      .refine((meta) => nestsWithin(meta, LIMITS.depth), "nests too deep")
      .optional()
      .describe("The rendering."),
  })
  .meta({ id: "WholeOption" });

export type WholeOption = z.infer<typeof wholeOptionSchema>;
type Totals = Pick<WholeOption, "values" | "counts">;

interface Part {
  readonly values: Readonly<Record<string, Value>>;
  readonly count: number;
}

function isCounted(field: Field): boolean {
  return field.isSparse || field.levels !== undefined;
}

/** Adds up the parts' known values, each as many times as it counts. */
export function sumTotals(model: Model, parts: readonly Part[]): Totals {
  countSteps(600 * parts.length * model.fields.size);
  const countsOf = (name: string, levels: readonly string[] = []): Counts => {
    const counts = new Map(levels.map((level) => [level, 0]));
    for (const { values, count } of parts)
      for (const key of [own(values, name) ?? []].flat().map(String))
        counts.set(key, count + (counts.get(key) ?? 0));
    return Object.fromEntries(counts);
  };
  const totals = Array.from(model.fields, ([name, field]) => [
    name,
    isCounted(field)
      ? countsOf(name, field.isSparse ? [] : field.levels)
      : parts.reduce((sum, { values, count }) => sum + count * (Number(values[name]) || 0), 0),
  ]);
  const curves = model.encodings.filter(isCurved).map(({ name }) => [name, countsOf(name)]);
  const counts = curves.length > 0 ? Object.fromEntries(curves) : undefined;
  return { values: Object.fromEntries(totals), counts };
}

function isAmount(amount: unknown): amount is number {
  return typeof amount === "number" && Math.abs(amount) <= LIMITS.magnitude ** 2;
}

function readCounts(counts: unknown): [string, number][] | undefined {
  if (typeof counts !== "object" || counts === null) return undefined;
  return Object.values(counts).every(isAmount) ? Object.entries(counts) : undefined;
}

export function checkTotals(model: Model, { values }: Totals, path: Path): void {
  for (const [name, total] of Object.entries(values)) {
    const field = findField(model, name, path);
    const isKey = ([key]: [string, number]): boolean => field.isSparse || field.toCell(key) >= 0;
    if (isCounted(field) ? readCounts(total)?.every(isKey) : isAmount(total)) continue;
    const expected = isCounted(field)
      ? "an object with a count for each of its values"
      : "a finite number";
    throw new Problem("invalid", `in a whole rendering, must be ${expected}`, [...path, name]);
  }
}

/** Each cell with its count. Nothing, for a number or a boolean that only has its sum. */
function countedCells({ name, field }: Encoding, totals: Totals): [number, number][] | undefined {
  const counts = readCounts(own(field.levels ? totals.values : totals.counts, name));
  return counts?.map(([key, count]) => [field.toCell(field.levels ? key : Number(key)), count]);
}

/** A total that is missing or cannot be read is unknown. */
export function totalFeatures(model: Model, totals: Totals, context?: Context): Features {
  const factors = new Float64Array(model.factorCount);
  for (const encoding of model.encodings) {
    const shares = blockShares(encoding, context);
    const counted = countedCells(encoding, totals);
    for (const [cell, count] of counted ?? [[Number.NaN, 1]])
      addFactors(encoding, cell, shares, factors, count);
    const total = own(totals.values, encoding.name);
    if (counted || encoding.field.levels || !isAmount(total)) continue;
    // A sum tells the straight factor, and leaves the bends unknown.
    const [{ slope }, { length }] = [encoding.factors[0], encoding.factors];
    shares.forEach((share, block) => {
      factors[encoding.start + block * length] = share * total * slope;
    });
  }
  const labels = model.groups.map(({ name, field }) => field && readCounts(totals.values[name]));
  return { factors, labels };
}
