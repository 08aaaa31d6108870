import { z } from "@hono/zod-openapi";
import { nextQuestion, type Question, STRATEGY_NAMES } from "../lib/ask/question.ts";
import { seededRandom } from "../lib/math/random.ts";
import type { Catalog } from "../lib/model/catalog.ts";
import { inlineOptionSchema } from "../lib/model/items.ts";
import { withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/snapshot.ts";
import { candidatesSchema, loadCandidates, unknownSchema } from "./candidates.ts";
import { access } from "./http/access.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { type SolvedUser, solveUser } from "./state.ts";

export const questionSchema = z
  .object({
    options: z.array(inlineOptionSchema),
    differences: z.array(z.string()).describe("The attributes that the options differ in."),
  })
  .meta({ id: "Question" })
  .nullable();

export const askingSchema = z.object({ strategy: z.enum(STRATEGY_NAMES).optional() });

/** Seeded by the answers that stand, so that a reload or an undo brings the same question back. */
export function askUser(
  user: SolvedUser,
  catalog: Catalog,
  asking: z.infer<typeof askingSchema>,
): Question | null {
  const { scope, answerCount, history, constraints, fit } = user;
  const random = seededRandom(`${scope.userId}/${answerCount}`);
  return nextQuestion(catalog, { ...asking, history, constraints, weights: fit.weights }, random);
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
      body: { content: json(askingSchema.extend({ items: candidatesSchema }).strict()) },
    },
    responses: replies(
      "The next question, or null if none is left.",
      z.object({ question: questionSchema, unknown: unknownSchema }),
    ),
  },
  (context) =>
    withScope(context.var.user, async (scope) => {
      const { items, ...asking } = context.req.valid("json");
      const user = solveUser(context, scope, await readSnapshot(scope, "always"));
      const { catalog, unknown } = await loadCandidates(scope, items);
      return context.json({ question: askUser(user, catalog, asking), unknown }, 200);
    }),
);
