import * as fc from "fast-check";
import { createModel } from "../../lib/model/model.ts";

const better = fc.constantFrom("higher", "lower", undefined);

const attribute = fc.oneof(
  fc.record({
    type: fc.constant("number"),
    better,
    range: fc.constantFrom([0, 1], [100, 900], [-0.004, 0.002], [1e9, 3e9]),
  }),
  fc.record({ type: fc.constant("boolean"), better }),
  fc.record({
    type: fc.constant("category"),
    better,
    values: fc.constantFrom(["x"], ["x", "y"], ["x", "y", "z", "w"]),
  }),
);

function value({ type, range, values }) {
  if (type === "boolean") return fc.boolean();
  if (type === "category") return fc.constantFrom(...values);
  return fc
    .integer({ min: -20, max: 120 })
    .map((step) => range[0] + (step / 100) * (range[1] - range[0]));
}

/** A model with every kind of attribute, and some items for it. */
export function shops(fewestItems, mostItems) {
  return fc.array(attribute, { minLength: 1, maxLength: 7 }).chain((unnamed) => {
    const attributes = unnamed.map((each, index) => ({ ...each, name: `a${index}` }));
    const values = fc.record(
      Object.fromEntries(attributes.map((each) => [each.name, value(each)])),
    );
    return fc.array(values, { minLength: fewestItems, maxLength: mostItems }).map((rows) => ({
      model: createModel({ learner: "max-margin", attributes }),
      items: rows.map((row, index) => ({ id: `i${index}`, values: row })),
    }));
  });
}

/** Whether someone who respects every stated direction could prefer `left`. */
export function couldPrefer({ definition }, left, right) {
  return definition.attributes.some(({ name, better, values }) => {
    const level = (option) =>
      values ? values.indexOf(option.values[name]) : Number(option.values[name]);
    const lead = level(left) - level(right);
    return better ? lead * (better === "higher" ? 1 : -1) > 0 : lead !== 0;
  });
}
