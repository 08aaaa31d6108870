import { z } from "zod";
import { attributeSchema } from "../attributes/index.ts";
import { LIMITS } from "../limits.ts";
import { byName, distinct, listOf, nameSchema, oneOrKeyed } from "./fields.ts";

/** A weight per natural unit, or one for each value of a category or of a context. */
export type Weight = number | { readonly [value: string]: Weight };
export type Weights = Record<string, Weight>;

const contextSchema = z.strictObject({
  name: nameSchema,
  values: listOf(nameSchema, 1, LIMITS.factors).check(distinct),
});

export const weightsSchema = byName<Weight>(
  "Per natural unit. A category, or an attribute with `by`, has an object keyed by value.",
  oneOrKeyed("number", oneOrKeyed("number")),
);

/** From a prior that a first answer overrules easily to one that a full history barely moves. */
const SAMPLE_SIZES = { least: 0.01, most: 1e6 };

export const definitionSchema = z.strictObject({
  attributes: listOf(attributeSchema, 0, LIMITS.factors).check(distinct),
  contexts: listOf(contextSchema, 0, LIMITS.contexts).check(distinct).optional(),
  learner: z.enum(["max-margin", "bayesian"]).default("bayesian"),
  appeal: z
    .boolean()
    .optional()
    .describe("False makes an item nothing but its attributes. By default it has its own appeal."),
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

export type ContextDefinition = z.infer<typeof contextSchema>;
export type ModelDefinition = z.infer<typeof definitionSchema>;
