import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { byAttribute, listOf, nameSchema, numberSchema } from "./fields.ts";

/** A weight per natural unit; for a category, one for each of its values. */
export type Weight = number | Record<string, number>;
export type Weights = Record<string, Weight>;

const shared = {
  name: nameSchema,
  better: z
    .enum(["higher", "lower"])
    .optional()
    .describe("Which end everyone prefers. Without it, the direction is learned too."),
};

const rangeSchema = z
  .tuple([numberSchema, numberSchema])
  .refine(
    ([low, high]) => high - low >= LIMITS.narrowestRange,
    `must be [low, high], with high at least ${LIMITS.narrowestRange} above low`,
  )
  .describe("Sets the scale. Values outside it are valid.");

const attributeSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      ...shared,
      type: z.literal("number"),
      range: rangeSchema.optional(),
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

export const weightsSchema = byAttribute<Weight>(
  "Per natural unit. A category has an object, with a weight for each of its values.",
);

/** From a prior that a first answer overrules easily to one that a full history barely moves. */
const SAMPLE_SIZES = { least: 0.01, most: 1e6 };

export const definitionSchema = z.strictObject({
  attributes: listOf(attributeSchema, 1, LIMITS.factors),
  learner: z.enum(["max-margin"]).default("max-margin"),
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
export type Range = z.infer<typeof rangeSchema>;
export type ModelDefinition = z.infer<typeof definitionSchema>;
