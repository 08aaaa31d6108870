import { z } from "@hono/zod-openapi";
import { weightsSchema } from "../lib/model/definition.ts";
import type { Comparison } from "../lib/sliders/columns.ts";
import { comparisonRequest } from "../lib/stages/requests.ts";
import { slidersOf, tradeoffsOf } from "../lib/stages/sliders.ts";
import { loadCatalog } from "../lib/store/catalog/load.ts";
import { withScope } from "../lib/store/scope.ts";
import { loadCandidates, unknownSchema } from "./candidates.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import type { AppContext } from "./http/env.ts";
import {
  createRouter,
  json,
  MODEL,
  modelParams,
  replies,
  USER,
  userParams,
} from "./http/routes.ts";
import { loadUser } from "./state.ts";

const body = { content: json(comparisonRequest) };
const query = z.object({
  items: z
    .string()
    .optional()
    .describe("Item ids, separated by commas. Without it, the whole catalog."),
  method: comparisonRequest.shape.method,
});

const tradeoffsSchema = z
  .object({
    attributes: z
      .array(z.string())
      .describe("Those with a better end, in the order of the matrix."),
    matrix: z.array(z.array(z.number())).describe("Row i: how far each slider follows slider i."),
    unknown: unknownSchema,
  })
  .meta({ id: "Tradeoffs" });

export const slidersSchema = tradeoffsSchema
  .extend({
    positions: z.array(z.number()),
    shapes: weightsSchema.describe(
      "The weights with every slider at 50. Each scales with its slider.",
    ),
  })
  .meta({ id: "Sliders" });

function fromQuery({ items, method }: z.infer<typeof query>): Comparison {
  return { items: items?.split(",").filter((id) => id !== ""), method };
}

function readSliders(
  context: AppContext,
  comparison: Comparison,
): Promise<z.infer<typeof slidersSchema>> {
  return withScope(context.var.user, async (scope) => {
    const user = await loadUser(context, scope, "history");
    const candidates = await loadCandidates(scope, comparison.items);
    return slidersOf(user, await loadCatalog(scope), candidates, comparison);
  });
}

function readTradeoffs(
  context: AppContext,
  comparison: Comparison,
): Promise<z.infer<typeof tradeoffsSchema>> {
  return withScope(context.var.model, async (scope) => {
    const { model } = scope.stored;
    const candidates = await loadCandidates(scope, comparison.items);
    return tradeoffsOf(model, await loadCatalog(scope), candidates, comparison);
  });
}

const tradeoffsRoute = {
  ...access.modelReader,
  path: `${MODEL}/tradeoffs`,
  responses: replies("The trade-offs R among the items.", tradeoffsSchema),
} as const;
const slidersRoute = {
  ...access.user,
  path: `${USER}/sliders`,
  responses: replies("The user's sliders, and their personal matrix P.", slidersSchema),
} as const;

export const sliders = createRouter();

sliders.openapi(
  {
    ...tradeoffsRoute,
    method: "get",
    operationId: "readTradeoffs",
    request: { params: modelParams, query },
  },
  async (context) =>
    context.json(await readTradeoffs(context, fromQuery(context.req.valid("query"))), 200),
);

sliders.openapi(
  {
    ...tradeoffsRoute,
    method: "post",
    operationId: "queryTradeoffs",
    request: { params: modelParams, body },
  },
  async (context) => context.json(await readTradeoffs(context, context.req.valid("json")), 200),
);

sliders.openapi(
  briefly({
    ...slidersRoute,
    method: "get",
    operationId: "readSliders",
    request: { params: userParams, query },
  }),
  async (context) =>
    context.json(await readSliders(context, fromQuery(context.req.valid("query"))), 200),
);

sliders.openapi(
  briefly({
    ...slidersRoute,
    method: "post",
    operationId: "querySliders",
    request: { params: userParams, body },
  }),
  async (context) => context.json(await readSliders(context, context.req.valid("json")), 200),
);
