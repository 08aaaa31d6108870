import { z } from "zod";
import { line } from "../math/curve.ts";
import { TUNING } from "../tuning.ts";
import { commonFields, countLevels, type DenseField, levelBasis, signOf } from "./kind.ts";

const schema = z.strictObject({
  ...commonFields,
  type: z.literal("boolean"),
  default: z.boolean().optional(),
});

function field(attribute: z.infer<typeof schema>): DenseField {
  const slope = signOf(attribute);
  const directed = attribute.better !== undefined;
  const variance = directed ? TUNING.directedVariance : 1;
  return {
    attribute,
    isSparse: false,
    expected: "true or false",
    step: 1,
    origin: 0,
    toCell: (value) => (typeof value === "boolean" ? Number(value) : Number.NaN),
    toValue: (cell) => cell === 1,
    measure: (sample) => countLevels(sample, 2),
    basis: (scale) =>
      levelBasis([{ curve: line(slope), label: [], slope, directed, variance }], 2, scale),
  };
}

export const boolean = { schema, field };
