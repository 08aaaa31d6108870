import { z } from "@hono/zod-openapi";
import { type AnswerInput, answerSchema } from "../lib/ingest/input.ts";
import { findFollowUp } from "../lib/layout/cascade.ts";
import type { Override } from "../lib/layout/critique.ts";
import { fitUser } from "../lib/learn/user.ts";
import { LIMITS } from "../lib/limits.ts";
import { listOf } from "../lib/model/fields.ts";
import { rank } from "../lib/rank/rank.ts";
import { loadLayouts } from "../lib/store/layouts.ts";
import { appendAnswers, undoAnswer } from "../lib/store/log.ts";
import { withScope } from "../lib/store/scope.ts";
import { loadCandidates } from "./candidates.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { answerParams, createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { defaultPrice } from "./http/settings.ts";
import { askingQuery, askUser, followUpSchema, questionSchema } from "./question.ts";
import { rankedSchema } from "./rank.ts";
import { startSearch } from "./render.ts";
import { slidersSchema, viewUser } from "./sliders.ts";
import { presentState, type SolvedUser, solveUser, stateSchema } from "./state.ts";
import { loadSubject } from "./subject.ts";
import { identify, resolveNew } from "./submission.ts";

const bodySchema = z.union([answerSchema, listOf(answerSchema, 0, LIMITS.answersPerRequest)]);
const stepSchema = stateSchema.extend({ question: questionSchema.nullable() }).meta({ id: "Step" });
const answeredSchema = stepSchema.extend({
  ids: z.array(z.string()).describe("The answers' ids, in order."),
  followUp: followUpSchema.optional(),
  ...slidersSchema.partial().shape,
  ranking: z.array(rankedSchema).optional().describe("With the sliders, after a move or a reset."),
});

type Extras = Partial<z.infer<typeof answeredSchema>>;

/** Of the whole catalog. A move that lists its items gets them all back. */
const RANKED_AFTER_MOVE = 100;

/** What a drag needs, so that it costs one request. */
async function afterMove(
  user: SolvedUser,
  move: Extract<AnswerInput, { type: "slider" | "slider-reset" }>,
): Promise<Extras> {
  const { catalog, indexes, unknown } = await loadCandidates(user.scope, move.items);
  const limit = move.items ? undefined : RANKED_AFTER_MOVE;
  const ranking = rank(catalog, user.fit, { limit, indexes, context: move.context }).items;
  return { ...(await viewUser(user, move)), ranking, unknown };
}

/** The screen that the user overrode came from their weights before that, so these do too. */
async function afterOverride(
  { scope, model, history }: SolvedUser,
  override: Override,
): Promise<Extras> {
  const layout = (await loadLayouts(scope, [override.layout])).get(override.layout);
  const place = history.findIndex(({ id }) => id === override.id);
  if (!layout || place < 0) return {};
  const { weights } = fitUser(model, history.slice(0, place));
  const change = { ...override, between: [override.from, override.to] };
  return { followUp: findFollowUp(model, layout, weights, change, startSearch(scope)) };
}

async function extrasOf(user: SolvedUser, last: AnswerInput | undefined): Promise<Extras> {
  if (last?.type === "slider" || last?.type === "slider-reset") return afterMove(user, last);
  return last && "layout" in last ? afterOverride(user, last) : {};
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
      body: { required: true, content: json(bodySchema) },
    },
    responses: replies("All the answers stand. The state, and the next question.", answeredSchema),
  }),
  async (context) => {
    const submission = identify(context.req.valid("json"));
    const last = submission.sent.at(-1)?.input;
    const asking = {
      ...context.req.valid("query"),
      context: last?.context,
    };
    return withScope(context.var.user, async (scope) => {
      const user = await solveUser(
        context,
        scope,
        await appendAnswers(
          scope,
          await resolveNew(scope, submission),
          submission.fingerprints,
          defaultPrice(context.env),
        ),
      );
      const [question = null] = askUser(user, await loadSubject(scope), asking);
      return context.json(
        { ...presentState(user), ids: submission.ids, question, ...(await extrasOf(user, last)) },
        200,
      );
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
      const user = await solveUser(
        context,
        scope,
        await undoAnswer(scope, context.req.valid("param").id),
      );
      const [question = null] = askUser(user, await loadSubject(scope), context.req.valid("query"));
      return context.json({ ...presentState(user), question }, 200);
    }),
);
