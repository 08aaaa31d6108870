import { etag, RETAINED_304_HEADERS } from "hono/etag";
import { stateOf } from "../lib/stages/state.ts";
import { withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/users/snapshot.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, replies, USER, userParams } from "./http/routes.ts";
import { solveUser, stateSchema } from "./state.ts";

/** A browser refuses a 304 that lacks these. */
const retainedHeaders = [
  ...RETAINED_304_HEADERS,
  "access-control-allow-origin",
  "access-control-expose-headers",
];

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
      const snapshot = await readSnapshot(scope, "weights");
      const user = await solveUser(context, scope, snapshot);
      const headers = { ETag: `"${snapshot.tag}"`, "Cache-Control": "private, no-cache" };
      return context.json(stateOf(user), 200, headers);
    }),
);
