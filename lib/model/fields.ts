import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { quote } from "../problem.ts";

/** Half a surrogate pair has no UTF-8 form, so it would come back from storage changed. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

function text(longest: number): z.ZodString {
  return z
    .string()
    .min(1)
    .max(longest)
    .refine((value) => !UNPRINTABLE.test(value), "must hold no control characters");
}

export const idSchema = text(LIMITS.idLength).refine(
  (id) => id !== "." && id !== "..",
  'cannot be "." or "..", which a URL drops',
);

/** Names become keys of JSON objects, where many clients would lose `__proto__`. */
export const nameSchema = text(LIMITS.nameLength).refine(
  (name) => name !== "__proto__",
  'cannot be "__proto__"; pick another name',
);

/** What `nameSchema` takes, told quickly enough for every cell of a catalog. */
export function isLabel(value: unknown): value is string {
  const fits = typeof value === "string" && value !== "" && value.length <= LIMITS.nameLength;
  return fits && value !== "__proto__" && !UNPRINTABLE.test(value);
}

/** For a list of texts, or of things with a `name`. */
export const distinct = z.superRefine<readonly (string | { name: string })[]>((list, context) => {
  const names = list.map((entry) => (typeof entry === "string" ? entry : entry.name));
  const repeat = names.findIndex((name, index) => names.indexOf(name) !== index);
  if (repeat < 0) return;
  const path = typeof list[repeat] === "string" ? [repeat] : [repeat, "name"];
  const message = `${quote(names[repeat])} is listed twice; list it once`;
  context.addIssue({ code: "custom", message, path });
});

export const numberSchema = z.number().min(-LIMITS.magnitude).max(LIMITS.magnitude);

/** Lists up to this long are walked once, and can hold few enough mistakes to report them all. */
const SHORT_LIST = 128;

/**
 * An array whose length is checked first, so that a huge one is refused without being walked. One
 * longer than `short` is cut after its first bad entry, since a million issues would fill the memory.
 */
export function listOf<T extends z.ZodType>(
  element: T,
  fewest: number,
  most: number,
  short = SHORT_LIST,
) {
  return z.preprocess((input, context) => {
    if (!Array.isArray(input)) return input;
    if (input.length > most) context.addIssue(`has ${input.length} entries; send at most ${most}`);
    else if (input.length > short) {
      const bad = input.findIndex((entry) => !z.validate(element, entry));
      if (bad >= 0) return input.slice(0, bad + 1);
    }
    return input;
  }, z.array(element).min(fewest).max(most));
}

/** Anything that recurses, `JSON.stringify` among them, overflows the stack on deep nesting. */
export function nestsWithin(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((each) => nestsWithin(each, depth - 1));
}

/** In JSON Schema: the one type, or an object of `entries`. */
export function oneOrKeyed(type: string, entries: object = { type: "number" }): object {
  return { anyOf: [{ type }, { type: "object", additionalProperties: entries }] };
}

/**
 * An object keyed by names, passed on untouched: only the model or layout can judge its entries.
 * (`z.record` would copy it, and silently drop a `__proto__` key.) `entries` is their JSON Schema.
 */
export function byName<T>(description: string, entries: object): z.ZodType<Record<string, T>> {
  return z
    .unknown()
    .refine(
      (input) => typeof input === "object" && input !== null && !Array.isArray(input),
      "must be an object, keyed by name",
    )
    .refine((input) => nestsWithin(input, LIMITS.depth), `must nest at most ${LIMITS.depth} deep`)
    .meta({ type: "object", additionalProperties: entries, description }) as z.ZodType<
    Record<string, T>
  >;
}

/** An entry of such an object. A name like `constructor` must not find what every object inherits. */
export function own<T>(
  record: Readonly<Record<string, T>> | undefined,
  key: string,
): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}
