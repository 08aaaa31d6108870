import { z } from "@hono/zod-openapi";
import { type Comparison, comparisonSchema } from "../../lib/sliders/columns.ts";
import {
  slidersOf,
  slidersSchema,
  tradeoffsOf,
  tradeoffsSchema,
} from "../../lib/stages/sliders.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import { withScope } from "../../lib/store/scope.ts";
import { access } from "../http/access.ts";
import { briefly } from "../http/brief.ts";
import type { AppContext } from "../http/env.ts";
import { loadFitted } from "../http/load.ts";
import {
  createRouter,
  json,
  MODEL,
  modelParams,
  replies,
  USER,
  userParams,
} from "../http/routes.ts";

const body = { content: json(comparisonSchema) };
const query = z.object({
  items: z
    .string()
    .optional()
    .describe("Item ids, separated by commas. Without it, the whole catalog."),
  method: comparisonSchema.shape.method,
});

function fromQuery({ items, method }: z.infer<typeof query>): Comparison {
  return { items: items?.split(",").filter((id) => id !== ""), method };
}

function readSliders(
  context: AppContext,
  comparison: Comparison,
): Promise<z.infer<typeof slidersSchema>> {
  return withScope(context.var.user, async (scope) => {
    const user = await loadFitted(context, scope, "history");
    const contents = { model: scope.stored.model, catalog: await loadCatalog(scope) };
    return slidersOf(contents, user, comparison);
  });
}

function readTradeoffs(
  context: AppContext,
  comparison: Comparison,
): Promise<z.infer<typeof tradeoffsSchema>> {
  return withScope(context.var.model, async (scope) => {
    return tradeoffsOf(
      { model: scope.stored.model, catalog: await loadCatalog(scope) },
      comparison,
    );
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
