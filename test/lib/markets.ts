// Models with every kind of attribute, under names that objects inherit, and items with gaps.
import * as fc from "fast-check";

const NAMES = ["constructor", "toString", "appeal", "length", "valueOf", "rent", "0"];
const LABELS = ["constructor", "toString", "length", "lift", "1"];
export const CONTEXTS = [{ name: "constructor", values: ["valueOf", "night"] }];

const label = fc.constantFrom(...LABELS);
const better = fc.constantFrom("higher", "lower", undefined);
const by = fc.constantFrom("constructor", undefined, undefined);

export function anyValue({ type }) {
  if (type === "number") return fc.integer({ min: -6, max: 12 }).map((halves) => halves / 2);
  if (type === "tags") return fc.array(label, { maxLength: 3 });
  return type === "boolean" ? fc.boolean() : label;
}

const attribute = fc
  .oneof(
    fc.record({
      type: fc.constant("number"),
      better,
      by,
      shape: fc.constantFrom("line", undefined),
    }),
    fc.record({ type: fc.constant("boolean"), better, by }),
    fc.record({ type: fc.constant("category"), better, by, values: fc.constant(LABELS) }),
    fc.record({ type: fc.constantFrom("category", "tags") }),
  )
  .chain((each) =>
    fc
      .option(anyValue(each), { nil: undefined, freq: 2 })
      .map((given) => ({ ...each, default: given })),
  );

export const attributeLists = fc
  .array(attribute, { maxLength: NAMES.length })
  .map((list) => asJson(list.map((each, at) => ({ ...each, name: NAMES[at] }))));

export function asJson(value) {
  return JSON.parse(JSON.stringify(value));
}

/** Some are null, and some are left to a default. */
export function valuesFor(attributes) {
  const cells = attributes.map((each) =>
    fc.oneof(
      { arbitrary: anyValue(each), weight: 5 },
      { arbitrary: fc.constant(null), weight: 1 },
      { arbitrary: fc.constant(undefined), weight: "default" in each ? 2 : 0 },
    ),
  );
  return fc
    .tuple(...cells)
    .map((row) => asJson(Object.fromEntries(row.map((cell, at) => [attributes[at].name, cell]))));
}

/** What an item has for an attribute, or null. */
export function readValue({ values }, attribute) {
  return Object.hasOwn(values, attribute.name) ? values[attribute.name] : attribute.default;
}

export const markets = attributeLists.chain((attributes) =>
  fc.array(valuesFor(attributes), { minLength: 4, maxLength: 14 }).map((rows) => ({
    attributes,
    items: rows.map((values, at) => ({ id: ["__proto__", "constructor"][at] ?? `i${at}`, values })),
  })),
);
