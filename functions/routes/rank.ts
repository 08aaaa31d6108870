import {
  bestOf,
  bestRequest,
  bestSchema,
  rankingOf,
  rankingSchema,
  rankRequest,
} from "../../lib/stages/rank.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import { withScope } from "../../lib/store/scope.ts";
import { access } from "../http/access.ts";
import { briefly } from "../http/brief.ts";
import { loadFitted } from "../http/load.ts";
import { createRouter, json, replies, USER, userParams } from "../http/routes.ts";
import { checkRanking } from "../http/sizes.ts";

const route = { ...access.user, method: "post" } as const;

export const rank = createRouter();

rank.openapi(
  briefly({
    ...route,
    path: `${USER}/rank`,
    operationId: "rank",
    request: { params: userParams, body: { content: json(rankRequest) } },
    responses: replies("The candidates, best first.", rankingSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const [request, { stored }] = [context.req.valid("json"), scope];
      const user = await loadFitted(context, scope, "fit", request);
      const contents = { model: stored.model, catalog: await loadCatalog(scope) };
      const ranking = rankingOf(contents, user, request, (rows) =>
        checkRanking(stored, rows, request),
      );
      return context.json(ranking, 200);
    }),
);

rank.openapi(
  briefly({
    ...route,
    path: `${USER}/best`,
    operationId: "findBest",
    request: { params: userParams, body: { content: json(bestRequest) } },
    responses: replies("The best setting so far or, of items, the best one.", bestSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const request = context.req.valid("json");
      const user = await loadFitted(context, scope, "fit", request);
      const contents = { model: scope.stored.model, catalog: await loadCatalog(scope) };
      return context.json(bestOf(contents, user, request), 200);
    }),
);
