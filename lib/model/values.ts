// Checking the values that callers send.
import type { Field, Value, Values } from "../attributes/kind.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import { byName } from "./fields.ts";
import type { Model } from "./model.ts";

export const valuesSchema = byName<Value | null>(
  "A value for each attribute that has no default. Null is unknown.",
  {
    anyOf: [
      { type: ["number", "boolean", "string", "null"] },
      { type: "array", items: { type: "string" } },
    ],
  },
);

type Fields = Pick<Model, "fields">;

export function findField({ fields }: Fields, name: string, path: Path): Field {
  const field = fields.get(name);
  if (field) return field;
  const mend = fields.size > 0 ? `use ${quoteList([...fields.keys()])}` : "it has none";
  throw new Problem("invalid", `is not an attribute of this model; ${mend}`, [...path, name]);
}

export function checkValue(field: Field, value: unknown, path: Path): void {
  if (field.isSparse ? field.toLabels(value) : !Number.isNaN(field.toCell(value))) return;
  const detail = `must be ${field.expected}, not ${quote(value)}`;
  throw new Problem("invalid", detail, [...path, field.attribute.name]);
}

/** Refuses values that the model cannot read, or that lack one not declared `missing`. */
export function checkValues(
  model: Fields,
  values: Values,
  path: Path,
  missing: readonly string[] = [],
): void {
  for (const name of Object.keys(values)) {
    const field = findField(model, name, path);
    if (values[name] !== null) checkValue(field, values[name], path);
  }
  for (const { attribute, expected } of model.fields.values()) {
    const isGiven = Object.hasOwn(values, attribute.name) || missing.includes(attribute.name);
    if (!isGiven && attribute.default === undefined) {
      const detail = `is missing; send ${expected}, null if it is unknown, or give the attribute a default`;
      throw new Problem("invalid", detail, [...path, attribute.name]);
    }
  }
}

/** The values that are known, defaults included, in the order of the attributes. */
export function knownValues(
  { fields }: Fields,
  values: Values,
  missing: readonly string[] = [],
): Record<string, Value> {
  const known: Record<string, Value> = {};
  for (const [name, { attribute }] of fields) {
    const value = Object.hasOwn(values, name) ? values[name] : attribute.default;
    if (value !== undefined && value !== null && !missing.includes(name)) known[name] = value;
  }
  return known;
}
