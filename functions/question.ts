import { z } from "@hono/zod-openapi";
import { progressOf, questionsHaveEnded } from "../lib/ask/progress.ts";
import { nextQuestions, type Question, STRATEGY_NAMES } from "../lib/ask/question.ts";
import { LIMITS } from "../lib/limits.ts";
import { seededRandom } from "../lib/math/random.ts";
import type { Catalog } from "../lib/model/catalog.ts";
import { checkContext, contextSchema } from "../lib/model/context.ts";
import { inlineOptionSchema } from "../lib/model/items.ts";
import { confidenceOf } from "../lib/rank/confidence.ts";
import { withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/snapshot.ts";
import { candidatesSchema, loadCandidates, unknownSchema } from "./candidates.ts";
import { access } from "./http/access.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { progressSchema, type SolvedUser, solveUser } from "./state.ts";

export const questionSchema = z
  .object({
    options: z.array(inlineOptionSchema),
    differences: z.array(z.string()).describe("The attributes that the options differ in."),
    context: contextSchema,
  })
  .meta({ id: "Question" });

const strategy = z.enum(STRATEGY_NAMES).optional().describe("`information` by default.");
const size = z.int().min(2).max(LIMITS.questionSize).optional().describe("Options in a question.");

/** For the routes whose reply carries the next question. */
export const askingQuery = z.object({ strategy, size: z.coerce.number().optional().pipe(size) });

const requestSchema = z.strictObject({
  strategy,
  size,
  count: z
    .int()
    .min(1)
    .max(LIMITS.questionsPerRequest)
    .optional()
    .describe("Adds `questions`, a varied batch."),
  items: candidatesSchema,
  context: contextSchema,
});

const replySchema = progressSchema.extend({
  question: questionSchema.nullable(),
  questions: z.array(questionSchema).optional(),
  unknown: unknownSchema,
});

/** Seeded by the answers that stand, so that a reload or an undo brings the same question back. */
export function askUser(
  user: SolvedUser,
  catalog: Catalog,
  asking: Omit<z.infer<typeof requestSchema>, "items">,
): Question[] {
  const { scope, answerCount, history, constraints, fit } = user;
  if (questionsHaveEnded(history, answerCount)) return [];
  const random = seededRandom(`${scope.userId}/${answerCount}`);
  return nextQuestions(catalog, { ...asking, ...fit, history, constraints }, random);
}

export const question = createRouter();

question.openapi(
  {
    ...access.user,
    method: "post",
    path: `${USER}/question`,
    operationId: "askQuestion",
    request: {
      params: userParams,
      body: { content: json(requestSchema) },
    },
    responses: replies("The next question, or null if none is left.", replySchema),
  },
  (context) =>
    withScope(context.var.user, async (scope) => {
      const { items, ...asking } = context.req.valid("json");
      const user = await solveUser(context, scope, await readSnapshot(scope, "always"));
      const { catalog, unknown } = await loadCandidates(scope, items);
      if (asking.context) checkContext(user.model.contexts, asking.context, ["context"]);
      const questions = askUser(user, catalog, asking);
      const [first = null] = questions;
      let { progress } = user;
      if (items || asking.context)
        progress = progressOf(
          user.model,
          user.history,
          confidenceOf(catalog, user.fit, asking.context),
        );
      if (!first && !progress.done)
        progress = { ...progress, done: true, doneBecause: "nothing-left" };
      return context.json(
        { question: first, questions: asking.count ? questions : undefined, ...progress, unknown },
        200,
      );
    }),
);
