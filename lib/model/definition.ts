import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { byName, listOf, nameSchema, numberSchema, oneOrKeyed } from "./fields.ts";

/** A weight per natural unit, or one for each value of a category or of a context. */
export type Weight = number | { readonly [value: string]: Weight };
export type Weights = Record<string, Weight>;

const shared = {
  name: nameSchema,
  better: z
    .enum(["higher", "lower"])
    .optional()
    .describe("Which end everyone prefers. Without it, the direction is learned too."),
  by: nameSchema
    .optional()
    .describe("A context. The attribute gets a weight for each of its values."),
};

const contextSchema = z.strictObject({
  name: nameSchema,
  values: listOf(nameSchema, 1, LIMITS.factors),
});

const rangeSchema = z
  .tuple([numberSchema, numberSchema])
  .refine(
    ([low, high]) => high - low >= LIMITS.narrowestRange,
    `must be [low, high], with high at least ${LIMITS.narrowestRange} above low`,
  )
  .meta({ minItems: 2, maxItems: 2, description: "Sets the scale. Values outside it are valid." });

export const attributeSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      ...shared,
      type: z.literal("number"),
      range: rangeSchema.optional(),
      unit: nameSchema.optional().describe("Such as `kg`. A file's cells are converted to it."),
      default: numberSchema.optional(),
    }),
    z.strictObject({ ...shared, type: z.literal("boolean"), default: z.boolean().optional() }),
    z.strictObject({
      ...shared,
      type: z.literal("category"),
      values: listOf(nameSchema, 1, LIMITS.factors).describe("With `better`, lowest first."),
      default: nameSchema.optional(),
    }),
  ])
  .meta({ id: "Attribute" });

export const weightsSchema = byName<Weight>(
  "Per natural unit. A category, or an attribute with `by`, has an object keyed by value.",
  oneOrKeyed("number", oneOrKeyed("number")),
);

/** From a prior that a first answer overrules easily to one that a full history barely moves. */
const SAMPLE_SIZES = { least: 0.01, most: 1e6 };

export const definitionSchema = z.strictObject({
  attributes: listOf(attributeSchema, 1, LIMITS.factors),
  contexts: listOf(contextSchema, 0, LIMITS.contexts).optional(),
  learner: z.enum(["max-margin", "bayesian"]).default("max-margin"),
  autoRefit: z
    .boolean()
    .optional()
    .describe("False keeps the cron from refitting the population prior."),
  doneAt: z.number().min(0).max(1).optional().describe("The confidence at which a user is done."),
  prior: z
    .strictObject({
      weights: weightsSchema.optional(),
      sampleSize: z
        .number()
        .min(SAMPLE_SIZES.least)
        .max(SAMPLE_SIZES.most)
        .optional()
        .describe("How many answers the preset weights are worth: ARNAULD's N'."),
    })
    .optional(),
});

export type Attribute = z.infer<typeof attributeSchema>;
export type ContextDefinition = z.infer<typeof contextSchema>;
export type Range = z.infer<typeof rangeSchema>;
export type ModelDefinition = z.infer<typeof definitionSchema>;
