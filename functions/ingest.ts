import { z } from "@hono/zod-openapi";
import { nanoid } from "nanoid";
import { identify } from "../lib/ingest/identify.ts";
import type { AnswerInput } from "../lib/ingest/input.ts";
import { Problem } from "../lib/problem.ts";
import { stepOf } from "../lib/stages/question.ts";
import { afterOverride } from "../lib/stages/render.ts";
import { answersRequest, type QuestionInput } from "../lib/stages/requests.ts";
import { afterMove } from "../lib/stages/sliders.ts";
import type { SolvedUser } from "../lib/stages/state.ts";
import { loadLayouts } from "../lib/store/catalog/layouts.ts";
import { loadCatalog } from "../lib/store/catalog/load.ts";
import { type Scope, withScope } from "../lib/store/scope.ts";
import { hash } from "../lib/store/tags.ts";
import { appendAnswers, undoAnswer } from "../lib/store/users/log.ts";
import type { Snapshot } from "../lib/store/users/snapshot.ts";
import { loadCandidates } from "./candidates.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import type { AppContext } from "./http/env.ts";
import { answerParams, createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { defaultPrice } from "./http/settings.ts";
import { askingQuery, followUpSchema, nextQuestionSchema } from "./question.ts";
import { rankedSchema } from "./rank.ts";
import { startSearch } from "./render.ts";
import { slidersSchema } from "./sliders.ts";
import { solveUser, stateSchema } from "./state.ts";
import { loadSubject } from "./subject.ts";
import { resolveNew } from "./submission.ts";

const stepSchema = stateSchema.extend({ question: nextQuestionSchema }).meta({ id: "Step" });
const answeredSchema = stepSchema.extend({
  ids: z.array(z.string()).describe("The answers' ids, in order."),
  followUp: followUpSchema.optional(),
  ...slidersSchema.partial().shape,
  ranking: z.array(rankedSchema).optional().describe("With the sliders, after a move or a reset."),
});

async function extrasOf(
  scope: Scope,
  user: SolvedUser,
  last: AnswerInput | undefined,
): Promise<Partial<z.infer<typeof answeredSchema>>> {
  if (last?.type === "slider" || last?.type === "slider-reset")
    return afterMove(user, await loadCatalog(scope), await loadCandidates(scope, last.items), last);
  if (!last || !("layout" in last)) return {};
  return afterOverride(user, await loadLayouts(scope, [last.layout]), last, startSearch());
}

/** Solves a user whose log has just changed, and picks their next question. */
async function takeStep(
  context: AppContext,
  scope: Scope,
  snapshot: Snapshot,
  asking: QuestionInput,
) {
  const subject = await loadSubject(scope);
  const user = await solveUser(context, scope, snapshot, subject);
  return { user, step: stepOf(user, subject, asking, startSearch) };
}

export const ingest = createRouter();

ingest.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/answers`,
    operationId: "answer",
    request: {
      params: userParams,
      query: askingQuery,
      body: { required: true, content: json(answersRequest) },
    },
    responses: replies("All the answers stand. The state, and the next question.", answeredSchema),
  }),
  async (context) => {
    const submission = identify(context.req.valid("json"), nanoid, hash);
    const { ids, sent, fingerprints } = submission;
    const last = sent.at(-1)?.input;
    const asking = { ...context.req.valid("query"), context: last?.context };
    const price = defaultPrice(context.env);
    return withScope(context.var.user, async (scope) => {
      const snapshot = await appendAnswers(
        scope,
        await resolveNew(scope, submission),
        fingerprints,
        price,
      );
      const { user, step } = await takeStep(context, scope, snapshot, asking);
      // A retry's last answer may no longer suit the model, and what is stored must not be refused.
      const extras = await extrasOf(scope, user, last).catch((error) => {
        if (!(error instanceof Problem) || error.kind === "unavailable") throw error;
      });
      return context.json({ ...step, ids, ...extras }, 200);
    });
  },
);

ingest.openapi(
  briefly({
    ...access.user,
    method: "delete",
    path: `${USER}/answers/{id}`,
    operationId: "undo",
    request: { params: answerParams, query: askingQuery },
    responses: replies("The state without the answer, and the next question.", stepSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const snapshot = await undoAnswer(scope, context.req.valid("param").id);
      const { step } = await takeStep(context, scope, snapshot, context.req.valid("query"));
      return context.json(step, 200);
    }),
);
