import { z } from "@hono/zod-openapi";
import { rank as rankCatalog } from "../lib/rank/rank.ts";
import { rankRequest } from "../lib/stages/requests.ts";
import { withScope } from "../lib/store/scope.ts";
import { loadCandidates, unknownSchema } from "./candidates.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, json, replies, USER, userParams } from "./http/routes.ts";
import { checkRanking } from "./http/sizes.ts";
import { loadFit, thresholdSchema } from "./state.ts";

const sharesSchema = z.record(z.string(), z.number()).optional();

export const rankedSchema = z
  .object({
    id: z.string().nullable(),
    index: z.int().optional().describe("Its place in the request's `items`."),
    score: z.number().describe("The sum of weight times value. Higher is better."),
    probability: z.number().describe("That the user would pick it out of all the candidates."),
    meta: z.unknown().optional(),
    explain: sharesSchema.describe("Each attribute's share of the score."),
    missing: z.array(z.string()).optional().describe("Attributes that it has no value for."),
  })
  .meta({ id: "RankedItem" });

const rankingSchema = z
  .object({
    items: z.array(rankedSchema),
    average: sharesSchema.describe("With `explain`: the mean shares over all the candidates."),
    threshold: thresholdSchema,
    none: z.number().optional().describe("With `noneOffered`: the probability of picking nothing."),
    unknown: unknownSchema,
  })
  .meta({ id: "Ranking" });

export const rank = createRouter();

rank.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/rank`,
    operationId: "rank",
    request: { params: userParams, body: { content: json(rankRequest) } },
    responses: replies("The candidates, best first.", rankingSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const { items, ...options } = context.req.valid("json");
      const fit = await loadFit(context, scope);
      const { catalog, indexes, unknown } = await loadCandidates(scope, items);
      checkRanking(scope.stored, catalog, options);
      return context.json({ ...rankCatalog(catalog, fit, { ...options, indexes }), unknown }, 200);
    }),
);
