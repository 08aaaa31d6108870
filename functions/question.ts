import { z } from "@hono/zod-openapi";
import { constituentsSchema } from "../lib/ask/constituents.ts";
import { nextLayoutQuestions } from "../lib/ask/layouts.ts";
import { progressOf, questionsHaveEnded } from "../lib/ask/progress.ts";
import { nextQuestions, type Question, STRATEGY_NAMES } from "../lib/ask/question.ts";
import { LIMITS } from "../lib/limits.ts";
import { seededRandom } from "../lib/math/random.ts";
import { checkContext, contextSchema } from "../lib/model/context.ts";
import { idSchema, listOf } from "../lib/model/fields.ts";
import { inlineOptionSchema } from "../lib/model/items.ts";
import { wholeOptionSchema } from "../lib/model/options.ts";
import { confidenceOf } from "../lib/rank/confidence.ts";
import { withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/snapshot.ts";
import { candidatesSchema, unknownSchema } from "./candidates.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { startSearch } from "./render.ts";
import { progressSchema, type SolvedUser, solveUser } from "./state.ts";
import { loadSubject, type Subject, type SubjectRequest } from "./subject.ts";

const differences = z.array(z.string()).describe("The attributes that the options differ in.");

export const followUpSchema = z
  .object({
    options: z.array(wholeOptionSchema),
    differences,
    nodes: z.array(z.string()).describe("The nodes that the renderings differ in."),
    context: contextSchema,
  })
  .meta({ id: "FollowUp", description: "Two whole renderings, where a local change cascades." });

export const questionSchema = z
  .object({
    options: z.array(inlineOptionSchema),
    differences,
    context: contextSchema,
    layout: z.string().optional(),
    node: z.string().optional().describe("The layout's node, or the request's constituent."),
    followUp: followUpSchema.optional(),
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
  layouts: listOf(idSchema, 0, LIMITS.layoutsPerRequest).optional(),
  constituents: constituentsSchema.optional(),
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
  subject: Subject,
  asking: Omit<z.infer<typeof requestSchema>, keyof SubjectRequest>,
): Question[] {
  const { scope, model, answerCount, history, constraints, fit } = user;
  if (questionsHaveEnded(history, answerCount)) return [];
  const random = seededRandom(`${scope.userId}/${answerCount}`);
  const request = { ...asking, ...fit, history, constraints };
  return subject.layouts
    ? nextLayoutQuestions(model, subject.layouts, request, random, startSearch(scope))
    : nextQuestions(subject.constituents, request, random);
}

export const question = createRouter();

question.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/question`,
    operationId: "askQuestion",
    request: {
      params: userParams,
      body: { content: json(requestSchema) },
    },
    responses: replies("The next question, or null if none is left.", replySchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const { items, layouts, constituents, ...asking } = context.req.valid("json");
      const user = await solveUser(context, scope, await readSnapshot(scope, "history"));
      const subject = await loadSubject(scope, { items, layouts, constituents });
      if (asking.context) checkContext(user.model.contexts, asking.context, ["context"]);
      const questions = askUser(user, subject, asking);
      const [first = null] = questions;
      let { progress } = user;
      if (items || layouts || constituents || asking.context) {
        const confidence = confidenceOf(user.model, subject.constituents, user.fit, asking.context);
        progress = progressOf(user.model, user.history, confidence);
      }
      if (!first && !progress.done)
        progress = { ...progress, done: true, doneBecause: "nothing-left" };
      return context.json(
        {
          question: first,
          questions: asking.count ? questions : undefined,
          ...progress,
          unknown: subject.unknown,
        },
        200,
      );
    }),
);
