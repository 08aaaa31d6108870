import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { steps } from "../math/curve.ts";
import { distinct, isLabel, listOf, nameSchema } from "../model/fields.ts";
import { quoteList } from "../problem.ts";
import { TUNING } from "../tuning.ts";
import {
  commonFields,
  countLevels,
  type Factor,
  type Field,
  levelBasis,
  signOf,
  takesNoOrder,
} from "./kind.ts";

const schema = z
  .strictObject({
    ...commonFields,
    type: z.literal("category"),
    values: listOf(nameSchema, 1, LIMITS.factors)
      .check(distinct)
      .optional()
      .describe("With `better`, lowest first. Without `values`, it takes whatever items bring."),
    default: nameSchema.optional(),
  })
  .check(takesNoOrder('needs the category\'s "values"; list them'))
  .superRefine(({ values, default: fallback }, context) => {
    if (!values || fallback === undefined || values.includes(fallback)) return;
    const message = `must be one of ${quoteList(values)}`;
    context.addIssue({ code: "custom", message, path: ["default"] });
  });

type Category = z.infer<typeof schema>;

/** One for each value or, with a direction, for each step from a value to the next. */
function factorsOf(attribute: Category, values: readonly string[]): Factor[] {
  if (!attribute.better) {
    return values.map((value) => ({
      curve: steps(values.map((each) => Number(each === value))),
      label: [value],
      slope: 1,
      directed: false,
      variance: TUNING.categoryVariance,
    }));
  }
  const slope = signOf(attribute) / (values.length - 1);
  return values.slice(1).map((value, step) => ({
    curve: steps(values.map((_, level) => (level > step ? slope : 0))),
    label: [values[step], value],
    slope,
    directed: true,
    variance: TUNING.directedVariance,
  }));
}

function field(attribute: Category): Field {
  const { values } = attribute;
  if (!values) {
    return {
      attribute,
      isSparse: true,
      expected: `a text of 1 to ${LIMITS.nameLength} characters`,
      toLabels: (value) => (isLabel(value) ? [value] : undefined),
      toValue: ([label]) => label,
    };
  }
  const cells = new Map<unknown, number>(values.map((value, cell) => [value, cell]));
  return {
    attribute,
    isSparse: false,
    expected: `one of ${quoteList(values)}`,
    levels: values,
    step: 1,
    origin: 0,
    toCell: (value) => cells.get(value) ?? Number.NaN,
    toValue: (cell) => values[cell],
    measure: (sample) => countLevels(sample, values.length),
    basis: (scale) => levelBasis(factorsOf(attribute, values), values.length, scale),
  };
}

export const category = { schema, field };
