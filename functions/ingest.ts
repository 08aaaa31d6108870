import { z } from "@hono/zod-openapi";
import { nanoid } from "nanoid";
import { stringify } from "safe-stable-stringify";
import { resolveAnswers, type Sent } from "../lib/ingest/resolve.ts";
import { LIMITS } from "../lib/limits.ts";
import { type Answer, answerSchema, type SliderInput } from "../lib/model/answers.ts";
import { listOf } from "../lib/model/fields.ts";
import { Problem } from "../lib/problem.ts";
import { rank } from "../lib/rank/rank.ts";
import {
  appendAnswers,
  type Fingerprints,
  findStoredIds,
  idTaken,
  undoAnswer,
} from "../lib/store/log.ts";
import { loadCatalog, type Scope, withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/snapshot.ts";
import { loadCandidates } from "./candidates.ts";
import { access, hash } from "./http/access.ts";
import { answerParams, createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { askingQuery, askUser, questionSchema } from "./question.ts";
import { rankedSchema } from "./rank.ts";
import { slidersSchema, viewUser } from "./sliders.ts";
import { presentState, type SolvedUser, solveUser, stateSchema } from "./state.ts";

const bodySchema = z.union([answerSchema, listOf(answerSchema, 0, LIMITS.answersPerRequest)]);
const stepSchema = stateSchema.extend({ question: questionSchema.nullable() }).meta({ id: "Step" });

const answeredSchema = stepSchema.extend({
  ids: z.array(z.string()).describe("The answers' ids, in order."),
  ...slidersSchema.partial().shape,
  ranking: z.array(rankedSchema).optional().describe("With the sliders, after a slider move."),
});

/** Of the whole catalog. A move that lists its items gets them all back. */
const RANKED_AFTER_MOVE = 100;

interface Submission {
  /** One for each answer in the request, in its order. */
  readonly ids: string[];
  /** An answer that the request repeats is here once. */
  readonly sent: Sent[];
  readonly fingerprints: Fingerprints;
}

async function identify(body: z.infer<typeof bodySchema>): Promise<Submission> {
  const inputs = [body].flat().map((input) => ({ ...input, id: input.id ?? nanoid() }));
  const sent: Sent[] = [];
  const fingerprints = new Map<string, string>();
  for (const [index, input] of inputs.entries()) {
    const fingerprint = await hash(stringify(input));
    const earlier = fingerprints.get(input.id);
    if (earlier === undefined) sent.push({ input, path: Array.isArray(body) ? [index] : [] });
    else if (earlier !== fingerprint) throw idTaken(input.id);
    fingerprints.set(input.id, fingerprint);
  }
  return { ids: inputs.map(({ id }) => id), sent, fingerprints };
}

/** The answers that the log lacks. A retry must succeed even if its items have gone since. */
async function resolveNew(scope: Scope, { sent, fingerprints }: Submission): Promise<Answer[]> {
  const catalog = await loadCatalog(scope);
  const findNew = async (): Promise<Sent[]> => {
    const stored = await findStoredIds(scope, fingerprints);
    return sent.filter(({ input }) => !stored.has(input.id));
  };
  if (sent.some(({ input }) => input.type === "slider")) {
    const [{ model, history }, fresh] = await Promise.all([
      readSnapshot(scope, "always"),
      findNew(),
    ]);
    return resolveAnswers({ catalog, model, history }, fresh);
  }
  const setting = { catalog, model: catalog.model, history: [] };
  try {
    return resolveAnswers(setting, sent);
  } catch (error) {
    if (!scope.isFresh || !(error instanceof Problem)) throw error;
    return resolveAnswers(setting, await findNew());
  }
}

/** What a drag needs, so that it costs one request. */
async function presentMove(user: SolvedUser, move: SliderInput) {
  const { catalog, indexes, unknown } = await loadCandidates(user.scope, move.items);
  const limit = move.items ? undefined : RANKED_AFTER_MOVE;
  const ranking = rank(catalog, user.fit, { limit, indexes, context: move.context }).items;
  return { ...(await viewUser(user, move)), ranking, unknown };
}

export const ingest = createRouter();

ingest.openapi(
  {
    ...access.user,
    method: "post",
    path: `${USER}/answers`,
    operationId: "answer",
    request: {
      params: userParams,
      query: askingQuery,
      body: { required: true, content: json(bodySchema) },
    },
    responses: replies(
      "All the answers stand. The state, and the next question over the catalog.",
      answeredSchema,
    ),
  },
  async (context) => {
    const submission = await identify(context.req.valid("json"));
    return withScope(context.var.user, async (scope) => {
      const catalog = await loadCatalog(scope);
      const answers = await resolveNew(scope, submission);
      const user = await solveUser(
        context,
        scope,
        await appendAnswers(scope, answers, submission.fingerprints),
      );
      const last = submission.sent.at(-1)?.input;
      const asking = {
        ...context.req.valid("query"),
        context: last && "context" in last ? last.context : undefined,
      };
      const moved = last?.type === "slider" ? await presentMove(user, last) : undefined;
      const [question = null] = askUser(user, catalog, asking);
      return context.json({ ...presentState(user), ids: submission.ids, question, ...moved }, 200);
    });
  },
);

ingest.openapi(
  {
    ...access.user,
    method: "delete",
    path: `${USER}/answers/{id}`,
    operationId: "undo",
    request: { params: answerParams, query: askingQuery },
    responses: replies("The state without the answer, and the next question.", stepSchema),
  },
  (context) =>
    withScope(context.var.user, async (scope) => {
      const user = await solveUser(
        context,
        scope,
        await undoAnswer(scope, context.req.valid("param").id),
      );
      const [question = null] = askUser(user, await loadCatalog(scope), context.req.valid("query"));
      return context.json({ ...presentState(user), question }, 200);
    }),
);
