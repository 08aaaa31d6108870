// What each stage takes, from a route or from a call of the library.
import { z } from "zod";
import { constituentsSchema } from "../ask/constituents.ts";
import { STRATEGY_NAMES } from "../ask/question.ts";
import { answerSchema } from "../ingest/input.ts";
import { choicesSchema, layoutSchema, sizeSchema } from "../layout/definition.ts";
import { LIMITS } from "../limits.ts";
import { contextSchema as context } from "../model/context.ts";
import { definitionSchema, type ModelDefinition } from "../model/definition.ts";
import { idSchema, listOf } from "../model/fields.ts";
import { optionSchema } from "../model/items.ts";
import { TRADEOFF_METHODS } from "../sliders/tradeoffs.ts";

/** These two ignore what the service adds, so that what was read can be edited and put back. */
export const modelRequest = definitionSchema
  .extend({
    id: z.string().optional(),
    itemCount: z.int().optional(),
    scales: z.unknown().optional(),
  })
  .meta({ id: "ModelInput" });
export const layoutRequest = layoutSchema
  .extend({ id: z.string().optional() })
  .meta({ id: "LayoutInput" });

export function toDefinition({
  id: _id,
  itemCount: _itemCount,
  scales: _scales,
  ...definition
}: z.infer<typeof modelRequest>): ModelDefinition {
  return definition;
}

export const answersRequest = z.union([
  answerSchema,
  listOf(answerSchema, 0, LIMITS.answersPerRequest),
]);

const items = listOf(optionSchema, 0, LIMITS.items)
  .optional()
  .describe("The candidates. Without it, the whole catalog.");

export const askingRequest = z.strictObject({
  strategy: z.enum(STRATEGY_NAMES).optional().describe("`information` by default."),
  size: z.int().min(2).max(LIMITS.questionSize).optional().describe("Options in a question."),
});

export const questionRequest = askingRequest.extend({
  count: z
    .int()
    .min(1)
    .max(LIMITS.questionsPerRequest)
    .optional()
    .describe("Adds `questions`, a varied batch."),
  items,
  layouts: listOf(idSchema, 0, LIMITS.layoutsPerRequest).optional(),
  constituents: constituentsSchema.optional(),
  context,
});

export type QuestionInput = z.infer<typeof questionRequest>;

export const rankRequest = z.strictObject({
  items,
  limit: z.int().min(1).optional().describe("Without it, every candidate is returned."),
  explain: z.boolean().optional(),
  context,
  noneOffered: z.boolean().optional().describe("Lets the user pick nothing, in the probabilities."),
});

export const renderRequest = z.strictObject({
  layout: idSchema,
  screen: sizeSchema.optional().describe("In place of the layout's own."),
  pins: choicesSchema.optional(),
  context,
});

export const comparisonRequest = z.strictObject({
  items,
  method: z.enum(TRADEOFF_METHODS).optional().describe("`correlation` by default."),
  context,
});
