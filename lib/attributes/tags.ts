import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { isLabel, listOf, nameSchema } from "../model/fields.ts";
import { commonFields, type SparseField, takesNoOrder } from "./kind.ts";

const schema = z
  .strictObject({
    ...commonFields,
    type: z.literal("tags"),
    default: listOf(nameSchema, 0, LIMITS.tags).optional(),
  })
  .check(takesNoOrder("cannot go with tags"));

function field(attribute: z.infer<typeof schema>): SparseField {
  return {
    attribute,
    isSparse: true,
    expected: `a list of up to ${LIMITS.tags} texts, each of 1 to ${LIMITS.nameLength} characters`,
    toLabels: (value) =>
      Array.isArray(value) && value.length <= LIMITS.tags && value.every(isLabel)
        ? value.filter((label, index) => value.indexOf(label) === index)
        : undefined,
    toValue: (labels) => labels,
  };
}

export const tags = { schema, field };
