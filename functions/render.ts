import { z } from "@hono/zod-openapi";
import { sizeSchema } from "../lib/layout/definition.ts";
import { createWork } from "../lib/layout/render.ts";
import type { Work } from "../lib/layout/search/work.ts";
import { renderFor } from "../lib/stages/render.ts";
import { renderRequest } from "../lib/stages/requests.ts";
import { makeRoom } from "../lib/store/cache.ts";
import { loadLayouts } from "../lib/store/catalog/layouts.ts";
import { withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/users/snapshot.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { solveUser } from "./state.ts";

const renderingSchema = sizeSchema
  .extend({
    choices: z.record(z.string(), z.string()).describe("An option's id for each node's id."),
    score: z.number(),
    boxes: z.record(z.string(), sizeSchema.extend({ x: z.number(), y: z.number() })),
  })
  .meta({ id: "Rendering" });

export function startSearch(): Work {
  return createWork({ onGrowth: makeRoom });
}

export const render = createRouter();

render.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/render`,
    operationId: "render",
    request: { params: userParams, body: { required: true, content: json(renderRequest) } },
    responses: replies("The rendering with the highest score that fits.", renderingSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const request = context.req.valid("json");
      const [snapshot, found] = await Promise.all([
        readSnapshot(scope, "state"),
        loadLayouts(scope, [request.layout]),
      ]);
      const user = await solveUser(context, scope, snapshot);
      return context.json(renderFor(user, found, request, startSearch()), 200);
    }),
);
