// A user's life: listing, merging and erasing.

import { z } from "@hono/zod-openapi";
import { idSchema } from "../../lib/model/fields.ts";
import { Problem } from "../../lib/problem.ts";
import { stateOf, stateSchema } from "../../lib/stages/state.ts";
import { scopeOf, withScope } from "../../lib/store/scope.ts";
import { eraseAcrossProject, eraseUser, readPresence } from "../../lib/store/users/erasures.ts";
import { mergeUser } from "../../lib/store/users/merge.ts";
import { listUsers, readUser } from "../../lib/store/users/users.ts";
import { access } from "../http/access.ts";
import { loadSolved } from "../http/load.ts";
import {
  createRouter,
  deleted,
  json,
  MODEL,
  modelParams,
  nextSchema,
  pageQuery,
  replies,
  USER,
  userParams,
} from "../http/routes.ts";

const counts = { version: z.int(), answers: z.int() };
const userSchema = z.object({ id: z.string(), ...counts }).meta({ id: "User" });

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
    const { cluster, model } = context.var;
    const { rows, next } = await listUsers(cluster, model.stored.uid, context.req.valid("query"));
    return context.json({ users: rows, next }, 200);
  },
);

const inModel = { ...access.user, path: USER, request: { params: userParams } } as const;

users.openapi(
  {
    ...inModel,
    method: "get",
    operationId: "readUser",
    responses: replies("The user. One who never answered has version 0.", userSchema),
  },
  async (context) => context.json(await withScope(context.var.user, readUser), 200),
);

users.openapi(
  { ...inModel, method: "delete", operationId: "eraseUser", responses: deleted },
  async (context) => {
    await withScope(context.var.user, (scope) => eraseUser(scope, [scope.stored.uid]));
    return context.body(null, 204);
  },
);

const mergeSchema = z.strictObject({
  from: idSchema.describe("The user whose answers move here, and who is then erased."),
});

users.openapi(
  {
    ...access.userByKey,
    method: "post",
    path: `${USER}/merge`,
    operationId: "mergeUser",
    request: { params: userParams, body: { required: true, content: json(mergeSchema) } },
    responses: replies("The state, with both users' answers.", stateSchema),
  },
  (context) =>
    withScope(context.var.user, async (scope) => {
      const { from } = context.req.valid("json");
      if (from === scope.userId) throw new Problem("invalid", "must be another user", ["from"]);
      scope.cluster.catchUp();
      await mergeUser(scopeOf(scope, { userId: from }), scope);
      const user = await loadSolved(context, scope);
      return context.json(stateOf(scope.stored.model, user), 200);
    }),
);

const inProject = {
  ...access.key,
  path: "/v1/users/{user}",
  request: { params: z.object({ user: idSchema }) },
} as const;

users.openapi(
  {
    ...inProject,
    method: "get",
    operationId: "findUser",
    responses: replies(
      "The models in which the user has answered.",
      z.object({ id: z.string(), models: z.array(z.object({ model: z.string(), ...counts })) }),
    ),
  },
  async (context) => {
    const { cluster, project } = context.var;
    const { user: id } = context.req.valid("param");
    return context.json({ id, models: await readPresence(cluster, project, id) }, 200);
  },
);

users.openapi(
  { ...inProject, method: "delete", operationId: "eraseUserEverywhere", responses: deleted },
  async (context) => {
    const { cluster, project } = context.var;
    await eraseAcrossProject(cluster, project, context.req.valid("param").user);
    return context.body(null, 204);
  },
);
