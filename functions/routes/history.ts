// Reading back what a user said.

import { z } from "@hono/zod-openapi";
import { loggedAnswerWith } from "../../lib/answers/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { stateOf, stateSchema } from "../../lib/stages/state.ts";
import type { PageRequest } from "../../lib/store/pages.ts";
import { type Scope, withScope } from "../../lib/store/scope.ts";
import { type LoggedEntry, listEntries, readEntry } from "../../lib/store/users/users.ts";
import { access } from "../http/access.ts";
import { loadSolved } from "../http/load.ts";
import {
  answerParams,
  createRouter,
  nextSchema,
  pageQuery,
  replies,
  timeSchema,
  toTime,
  USER,
  userParams,
} from "../http/routes.ts";

const loggedSchema = loggedAnswerWith({ createdAt: timeSchema }).meta({
  id: "LoggedAnswer",
  description:
    "The answer, with the values that the user saw. A slider move has its `delta`, and the `positions` after it.",
});
const pageSchema = z.object({ answers: z.array(loggedSchema), next: nextSchema });
const query = pageQuery.extend({ cursor: z.coerce.number().int().optional() });

function present({ body, createdAt }: LoggedEntry): z.infer<typeof loggedSchema> {
  return { ...JSON.parse(body ?? "{}"), createdAt: toTime(createdAt) };
}

async function readPage(
  scope: Scope,
  page: PageRequest<number>,
): Promise<z.infer<typeof pageSchema>> {
  const { rows, next } = await listEntries(scope, page, "standing");
  return { answers: rows.map(present), next };
}

export const history = createRouter();

history.openapi(
  {
    ...access.user,
    method: "get",
    path: `${USER}/answers`,
    operationId: "listAnswers",
    request: { params: userParams, query },
    responses: replies("A page of the answers that stand, oldest first.", pageSchema),
  },
  (context) =>
    withScope(context.var.user, async (scope) =>
      context.json(await readPage(scope, context.req.valid("query")), 200),
    ),
);

history.openapi(
  {
    ...access.user,
    method: "get",
    path: `${USER}/answers/{id}`,
    operationId: "readAnswer",
    request: { params: answerParams },
    responses: replies("The answer.", loggedSchema),
  },
  (context) =>
    withScope(context.var.user, async (scope) =>
      context.json(present(await readEntry(scope, context.req.valid("param").id)), 200),
    ),
);

history.openapi(
  {
    ...access.user,
    method: "get",
    path: `${USER}/export`,
    operationId: "exportUser",
    request: { params: userParams, query: query.pick({ cursor: true }) },
    responses: replies(
      "All that is known of the user. A long history goes on in further pages.",
      pageSchema.extend({ model: z.string(), user: z.string(), state: stateSchema }),
    ),
  },
  (context) =>
    withScope(context.var.user, async (scope) => {
      const state = stateOf(scope.stored.model, await loadSolved(context, scope));
      const page = await readPage(scope, { ...context.req.valid("query"), limit: LIMITS.page });
      return context.json({ model: scope.modelId, user: scope.userId, state, ...page }, 200);
    }),
);
