import { z } from "@hono/zod-openapi";
import { choicesSchema, sizeSchema } from "../lib/layout/definition.ts";
import { inContext } from "../lib/layout/layout.ts";
import { createWork, render as renderLayout } from "../lib/layout/render.ts";
import type { Work } from "../lib/layout/search/work.ts";
import { checkContext, contextSchema } from "../lib/model/context.ts";
import { idSchema } from "../lib/model/fields.ts";
import { releaseCatalog } from "../lib/store/catalogs.ts";
import { loadLayouts, noLayout } from "../lib/store/layouts.ts";
import { type Scope, withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/snapshot.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { solveUser } from "./state.ts";

const requestSchema = z.strictObject({
  layout: idSchema,
  screen: sizeSchema.optional().describe("In place of the layout's own."),
  pins: choicesSchema.optional(),
  context: contextSchema,
});

const renderingSchema = sizeSchema
  .extend({
    choices: z.record(z.string(), z.string()).describe("An option's id for each node's id."),
    score: z.number(),
    boxes: z.record(z.string(), sizeSchema.extend({ x: z.number(), y: z.number() })),
  })
  .meta({ id: "Rendering" });

/** A search is a request's last step, so one that grows large may push out even its own catalog. */
export function startSearch(scope: Scope): Work {
  releaseCatalog(scope);
  return createWork({ onGrowth: (bytes) => scope.cluster.claim.makeRoom(bytes) });
}

export const render = createRouter();

render.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/render`,
    operationId: "render",
    request: { params: userParams, body: { required: true, content: json(requestSchema) } },
    responses: replies("The rendering with the highest score that fits.", renderingSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const request = context.req.valid("json");
      const [snapshot, found] = await Promise.all([
        readSnapshot(scope, "weights"),
        loadLayouts(scope, [request.layout]),
      ]);
      const layout = found.get(request.layout);
      if (!layout) throw noLayout(request.layout);
      const { model, fit } = await solveUser(context, scope, snapshot);
      checkContext(model.contexts, request.context, ["context"]);
      const weights = fit.weights.map((weight) => weight * model.prior.unit);
      return context.json(
        renderLayout(
          inContext(model, layout, request.context),
          weights,
          request,
          startSearch(scope),
        ),
        200,
      );
    }),
);
