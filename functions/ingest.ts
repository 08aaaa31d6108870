import { z } from "@hono/zod-openapi";
import { nanoid } from "nanoid";
import { stringify } from "safe-stable-stringify";
import { LIMITS } from "../lib/limits.ts";
import {
  type Answer,
  type AnswerInput,
  answerSchema,
  resolveAnswer,
} from "../lib/model/answers.ts";
import type { Catalog } from "../lib/model/catalog.ts";
import { listOf } from "../lib/model/fields.ts";
import { type Path, Problem } from "../lib/problem.ts";
import {
  appendAnswers,
  type Fingerprints,
  findStoredIds,
  idTaken,
  undoAnswer,
} from "../lib/store/log.ts";
import { loadCatalog, type Scope, withScope } from "../lib/store/scope.ts";
import { access, hash } from "./http/access.ts";
import { answerParams, createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { askingQuery, askUser, questionSchema } from "./question.ts";
import { presentState, solveUser, stateSchema } from "./state.ts";

const bodySchema = z.union([answerSchema, listOf(answerSchema, 0, LIMITS.answersPerRequest)]);
const stepSchema = stateSchema.extend({ question: questionSchema.nullable() }).meta({ id: "Step" });

interface Sent {
  readonly input: AnswerInput & { id: string };
  readonly path: Path;
}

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

/** A retry must succeed even if its items or attributes have gone since it was first stored. */
async function resolveNew(
  scope: Scope,
  catalog: Catalog,
  { sent, fingerprints }: Submission,
): Promise<Answer[]> {
  const resolve = ({ input, path }: Sent): Answer => resolveAnswer(catalog, input, path);
  try {
    return sent.map(resolve);
  } catch (error) {
    if (!scope.isFresh || !(error instanceof Problem)) throw error;
    const stored = await findStoredIds(scope, fingerprints);
    return sent.filter(({ input }) => !stored.has(input.id)).map(resolve);
  }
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
      stepSchema.extend({ ids: z.array(z.string()).describe("The answers' ids, in order.") }),
    ),
  },
  async (context) => {
    const submission = await identify(context.req.valid("json"));
    return withScope(context.var.user, async (scope) => {
      const catalog = await loadCatalog(scope);
      const answers = await resolveNew(scope, catalog, submission);
      const user = await solveUser(
        context,
        scope,
        await appendAnswers(scope, answers, submission.fingerprints),
      );
      const asking = { ...context.req.valid("query"), context: answers.at(-1)?.context };
      const [question = null] = askUser(user, catalog, asking);
      return context.json({ ...presentState(user), ids: submission.ids, question }, 200);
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
