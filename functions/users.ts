import { z } from "@hono/zod-openapi";
import type { UserKey } from "../lib/store/snapshot.ts";
import {
  eraseUser,
  type LoggedAnswer,
  listAnswers,
  listUsers,
  readAnswer,
  readUser,
} from "../lib/store/users.ts";
import { access } from "./http/access.ts";
import type { AppContext } from "./http/env.ts";
import {
  answerParams,
  createRouter,
  deleted,
  MODEL,
  modelParams,
  nextSchema,
  pageQuery,
  replies,
  timeSchema,
  toTime,
  USER,
  userParams,
} from "./http/routes.ts";

const userSchema = z
  .object({ id: z.string(), version: z.int(), answers: z.int() })
  .meta({ id: "User" });

const loggedSchema = z
  .looseObject({ id: z.string(), type: z.string(), createdAt: timeSchema })
  .meta({
    id: "LoggedAnswer",
    description:
      "The answer, with the values that the user saw. A slider move has its `delta`, and the `positions` after it.",
  });

function present({ answer, createdAt }: LoggedAnswer): z.infer<typeof loggedSchema> {
  return { ...answer, createdAt: toTime(createdAt) };
}

function userOf(context: AppContext): UserKey {
  return { db: context.var.db, stored: context.var.model, userId: context.req.param().user };
}

export const users = createRouter();

users.openapi(
  {
    ...access.model,
    method: "get",
    path: `${MODEL}/users`,
    operationId: "listUsers",
    request: { params: modelParams, query: pageQuery },
    responses: replies(
      "A page of the users who have answered.",
      z.object({ users: z.array(userSchema), next: nextSchema }),
    ),
  },
  async (context) => {
    const { rows, next } = await listUsers(
      context.var.db,
      context.var.model.uid,
      context.req.valid("query"),
    );
    return context.json({ users: rows, next }, 200);
  },
);

users.openapi(
  {
    ...access.model,
    method: "get",
    path: USER,
    operationId: "readUser",
    request: { params: userParams },
    responses: replies("The user. One who never answered has version 0.", userSchema),
  },
  async (context) => context.json(await readUser(userOf(context)), 200),
);

users.openapi(
  {
    ...access.model,
    method: "delete",
    path: USER,
    operationId: "eraseUser",
    request: { params: userParams },
    responses: deleted,
  },
  async (context) => {
    await eraseUser(userOf(context));
    return context.body(null, 204);
  },
);

users.openapi(
  {
    ...access.model,
    method: "get",
    path: `${USER}/answers`,
    operationId: "listAnswers",
    request: {
      params: userParams,
      query: pageQuery.extend({ cursor: z.coerce.number().int().optional() }),
    },
    responses: replies(
      "A page of the answers that stand, oldest first.",
      z.object({ answers: z.array(loggedSchema), next: nextSchema }),
    ),
  },
  async (context) => {
    const { rows, next } = await listAnswers(userOf(context), context.req.valid("query"));
    return context.json({ answers: rows.map(present), next }, 200);
  },
);

users.openapi(
  {
    ...access.model,
    method: "get",
    path: `${USER}/answers/{id}`,
    operationId: "readAnswer",
    request: { params: answerParams },
    responses: replies("The answer.", loggedSchema),
  },
  async (context) =>
    context.json(present(await readAnswer(userOf(context), context.req.valid("param").id)), 200),
);
