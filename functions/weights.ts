import { etag, RETAINED_304_HEADERS } from "hono/etag";
import { stateOf } from "../lib/stages/state.ts";
import { withScope } from "../lib/store/scope.ts";
import { hash } from "../lib/store/tags.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, replies, USER, userParams } from "./http/routes.ts";
import { loadUser, stateSchema } from "./state.ts";

const TAG_LENGTH = 24;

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
      const state = stateOf(await loadUser(context, scope, "state"));
      const tag = hash(JSON.stringify(state)).slice(0, TAG_LENGTH);
      const headers = { ETag: `"${tag}"`, "Cache-Control": "private, no-cache" };
      return context.json(state, 200, headers);
    }),
);
