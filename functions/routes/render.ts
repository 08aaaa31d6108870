import { renderFor, renderingSchema, renderRequest } from "../../lib/stages/render.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { loadLayouts } from "../../lib/store/catalog/layouts.ts";
import { withScope } from "../../lib/store/scope.ts";
import { access } from "../http/access.ts";
import { briefly } from "../http/brief.ts";
import { loadFitted } from "../http/load.ts";
import { createRouter, json, replies, USER, userParams } from "../http/routes.ts";

export const render = createRouter();

render.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/render`,
    operationId: "render",
    request: { params: userParams, body: { required: true, content: json(renderRequest) } },
    responses: replies(
      "The best rendering that fits, with the user's overrides held.",
      renderingSchema,
    ),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const request = context.req.valid("json");
      const [user, layouts] = await Promise.all([
        loadFitted(context, scope, "history"),
        loadLayouts(scope, [request.layout]),
      ]);
      const contents = { model: scope.stored.model, layouts, makeRoom };
      return context.json(renderFor(contents, user, request), 200);
    }),
);
