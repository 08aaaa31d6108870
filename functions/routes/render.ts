import { renderFor, renderingSchema, renderRequest } from "../../lib/stages/render.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { loadLayouts } from "../../lib/store/catalog/layouts.ts";
import { access } from "../http/access.ts";
import { loadFitted } from "../http/load.ts";
import { route } from "../http/route.ts";
import { USER } from "../http/routes.ts";

export const render = route(access.user, `POST ${USER}/render`, {
  id: "render",
  body: renderRequest,
  reply: ["The best rendering that fits, with the user's overrides held.", renderingSchema],
  isBrief: true,
  async run(scope, { body, context }) {
    const [user, layouts] = await Promise.all([
      loadFitted(context, scope, "history"),
      loadLayouts(scope, [body.layout]),
    ]);
    return renderFor({ model: scope.stored.model, layouts, makeRoom }, user, body);
  },
});
