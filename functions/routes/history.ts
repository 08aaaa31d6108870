// Reading back what a user said.

import { z } from "@hono/zod-openapi";
import { loggedAnswerWith } from "../../lib/answers/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { stateSchema } from "../../lib/stages/state.ts";
import type { PageRequest } from "../../lib/store/pages.ts";
import type { Scope } from "../../lib/store/scope.ts";
import { type LoggedEntry, listEntries, readEntry } from "../../lib/store/users/users.ts";
import { countSteps } from "../../lib/work.ts";
import { access } from "../http/access.ts";
import { loadState } from "../http/load.ts";
import { route } from "../http/route.ts";
import { nextSchema, pageQuery, timeSchema, toTime, USER } from "../http/routes.ts";

const loggedSchema = loggedAnswerWith({ createdAt: timeSchema }).meta({
  id: "LoggedAnswer",
  description:
    "The answer, with the values that the user saw. A slider move has its `delta`, and the `positions` after it.",
});
const pageSchema = z.object({ answers: z.array(loggedSchema), next: nextSchema });
const query = pageQuery.extend({ cursor: z.coerce.number().int().optional() });

/** To receive an answer from D1, and parse it. */
const STEPS_PER_CHARACTER = 40;

function present({ body, createdAt }: LoggedEntry): z.infer<typeof loggedSchema> {
  countSteps(STEPS_PER_CHARACTER * (body?.length ?? 0));
  return { ...JSON.parse(body ?? "{}"), createdAt: toTime(createdAt) };
}

async function readPage(scope: Scope, page: PageRequest<number>) {
  const { rows, next } = await listEntries(scope, page, "standing");
  return { answers: rows.map(present), next };
}

export const history = [
  route(access.user, `GET ${USER}/answers`, {
    id: "listAnswers",
    query,
    reply: ["A page of the answers that stand, oldest first.", pageSchema],
    run: (scope, { query }) => readPage(scope, query),
  }),
  route(access.user, `GET ${USER}/answers/{id}`, {
    id: "readAnswer",
    reply: ["The answer.", loggedSchema],
    run: (scope, { params }) => readEntry(scope, params.id).then(present),
  }),
  route(access.user, `GET ${USER}/export`, {
    id: "exportUser",
    query: query.pick({ cursor: true }),
    reply: [
      "All that is known of the user. A long history goes on in further pages.",
      pageSchema.extend({ model: z.string(), user: z.string(), state: stateSchema }),
    ],
    async run(scope, { query }) {
      const state = await loadState(scope);
      const page = await readPage(scope, { ...query, limit: LIMITS.page });
      return { model: scope.modelId, user: scope.userId, state, ...page };
    },
  }),
];
