import { etag, RETAINED_304_HEADERS } from "hono/etag";
import { fitUser } from "../../lib/learn/user.ts";
import {
  solutionOf,
  solutionSchema,
  solveRequest,
  stateOf,
  stateSchema,
} from "../../lib/stages/state.ts";
import { withScope } from "../../lib/store/scope.ts";
import { hash } from "../../lib/store/tags.ts";
import { readSnapshot } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { briefly } from "../http/brief.ts";
import { loadContents, loadSolved } from "../http/load.ts";
import { createRouter, json, replies, USER, userParams } from "../http/routes.ts";

/** A browser refuses a 304 that lacks these. */
const retainedHeaders = [
  ...RETAINED_304_HEADERS,
  "access-control-allow-origin",
  "access-control-expose-headers",
];
const TAG_LENGTH = 24;

export const weights = createRouter();

weights.openapi(
  briefly({
    ...access.user,
    middleware: [...access.user.middleware, etag({ retainedHeaders })],
    method: "get",
    path: `${USER}/weights`,
    operationId: "readWeights",
    request: { params: userParams },
    responses: {
      ...replies("The user's state, with an ETag.", stateSchema),
      304: { description: "The ETag in If-None-Match is still current." },
    },
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const state = stateOf(scope.stored.model, await loadSolved(context, scope));
      const tag = hash(JSON.stringify(state)).slice(0, TAG_LENGTH);
      const headers = { ETag: `"${tag}"`, "Cache-Control": "private, no-cache" };
      return context.json(state, 200, headers);
    }),
);

weights.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/solve`,
    operationId: "solve",
    request: { params: userParams, body: { content: json(solveRequest) } },
    responses: replies("The state, solved from the log without the cache.", solutionSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const logged = await readSnapshot(scope, "log");
      const contents = await loadContents(scope);
      context.var.meter.confirm();
      const user = { ...logged, fit: fitUser(contents.model, logged.history) };
      return context.json(solutionOf(contents, user, context.req.valid("json")), 200);
    }),
);
