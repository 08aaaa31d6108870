// A user's life: listing, merging and erasing.

import { z } from "@hono/zod-openapi";
import { idSchema } from "../../lib/model/fields.ts";
import { Problem } from "../../lib/problem.ts";
import { stateSchema } from "../../lib/stages/state.ts";
import { scopeOf } from "../../lib/store/scope.ts";
import { eraseAcrossProject, eraseUser, readPresence } from "../../lib/store/users/erasures.ts";
import { mergeUser } from "../../lib/store/users/merge.ts";
import { listUsers, readUser } from "../../lib/store/users/users.ts";
import { access } from "../http/access.ts";
import { loadState } from "../http/load.ts";
import { route } from "../http/route.ts";
import { MODEL, pageOf, pageQuery, USER } from "../http/routes.ts";

const counts = { version: z.int(), answers: z.int() };
const userSchema = z.object({ id: z.string(), ...counts }).meta({ id: "User" });

export const users = [
  route(access.model, `GET ${MODEL}/users`, {
    id: "listUsers",
    query: pageQuery,
    reply: ["A page of the users who have answered.", pageOf("users", userSchema)],
    async run({ cluster, stored }, { query }) {
      const { rows, next } = await listUsers(cluster, stored.uid, query);
      return { users: rows, next };
    },
  }),
  route(access.user, `GET ${USER}`, {
    id: "readUser",
    reply: ["The user. One who never answered has version 0.", userSchema],
    run: readUser,
  }),
  route(access.user, `DELETE ${USER}`, {
    id: "eraseUser",
    run: (scope) => eraseUser(scope, [scope.stored.uid]),
  }),
  route(access.userByKey, `POST ${USER}/merge`, {
    id: "mergeUser",
    body: z.strictObject({
      from: idSchema.describe("The user whose answers move here, and who is then erased."),
    }),
    reply: ["The state, with both users' answers.", stateSchema],
    async run(scope, { body: { from } }) {
      if (from === scope.userId) throw new Problem("invalid", "must be another user", ["from"]);
      scope.cluster.catchUp();
      await mergeUser(scopeOf(scope, { userId: from }), scope);
      return loadState(scope);
    },
  }),
  route(access.key, "GET /v1/users/{user}", {
    id: "findUser",
    reply: [
      "The models in which the user has answered.",
      z.object({ id: z.string(), models: z.array(z.object({ model: z.string(), ...counts })) }),
    ],
    async run({ cluster, project }, { params: { user: id } }) {
      return { id, models: await readPresence(cluster, project, id) };
    },
  }),
  route(access.key, "DELETE /v1/users/{user}", {
    id: "eraseUserEverywhere",
    run: ({ cluster, project }, { params }) => eraseAcrossProject(cluster, project, params.user),
  }),
];
