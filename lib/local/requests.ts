// What each of the library's calls takes.
import { z } from "zod";
import { constituentsSchema } from "../ask/constituents.ts";
import { STRATEGY_NAMES } from "../ask/question.ts";
import { answerSchema } from "../ingest/input.ts";
import { choicesSchema, layoutSchema, sizeSchema } from "../layout/definition.ts";
import { LIMITS } from "../limits.ts";
import { contextSchema } from "../model/context.ts";
import { definitionSchema } from "../model/definition.ts";
import { idSchema, listOf } from "../model/fields.ts";
import { optionSchema } from "../model/items.ts";
import { TRADEOFF_METHODS } from "../sliders/tradeoffs.ts";

/** These two let through what the service adds, so that its replies can be used as they are. */
export const modelRequest = definitionSchema
  .extend({ id: z.string().optional(), itemCount: z.int().optional() })
  .transform(({ id: _id, itemCount: _itemCount, ...definition }) => definition);
export const layoutRequest = layoutSchema.extend({ id: z.string().optional() });

export const userRequest = z.object({ user: idSchema });

export const answersRequest = z.union([
  answerSchema,
  listOf(answerSchema, 0, LIMITS.answersPerRequest),
]);

const candidates = { items: listOf(optionSchema, 0, LIMITS.items).optional() };
const situation = { context: contextSchema };

export const askingRequest = z.strictObject({
  strategy: z.enum(STRATEGY_NAMES).optional(),
  size: z.int().min(2).max(LIMITS.questionSize).optional(),
});

export const questionRequest = askingRequest.extend({
  count: z.int().min(1).max(LIMITS.questionsPerRequest).optional(),
  ...candidates,
  layouts: listOf(idSchema, 0, LIMITS.layoutsPerRequest).optional(),
  constituents: constituentsSchema.optional(),
  ...situation,
});

export type QuestionRequest = z.infer<typeof questionRequest>;

export const rankRequest = z.strictObject({
  ...candidates,
  limit: z.int().min(1).optional(),
  explain: z.boolean().optional(),
  ...situation,
  noneOffered: z.boolean().optional(),
});

export const renderRequest = z.strictObject({
  layout: idSchema,
  screen: sizeSchema.optional(),
  pins: choicesSchema.optional(),
  ...situation,
});

export const comparisonRequest = z.strictObject({
  ...candidates,
  method: z.enum(TRADEOFF_METHODS).optional(),
  ...situation,
});
