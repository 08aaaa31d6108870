import { z } from "@hono/zod-openapi";
import { checkContext, contextSchema } from "../lib/model/context.ts";
import { weightsSchema } from "../lib/model/definition.ts";
import type { Comparison } from "../lib/sliders/columns.ts";
import { currentSliders, type SliderView, viewSliders } from "../lib/sliders/moves.ts";
import { slidersOfWeights } from "../lib/sliders/panel.ts";
import { TRADEOFF_METHODS } from "../lib/sliders/tradeoffs.ts";
import { loadCatalog } from "../lib/store/catalogs.ts";
import { type Scope, withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/snapshot.ts";
import { candidatesSchema, loadCandidates, unknownSchema } from "./candidates.ts";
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
import { type SolvedUser, solveUser } from "./state.ts";

const method = z.enum(TRADEOFF_METHODS).optional().describe("`correlation` by default.");
const body = {
  content: json(z.strictObject({ items: candidatesSchema, method, context: contextSchema })),
};
const query = z.object({
  items: z
    .string()
    .optional()
    .describe("Item ids, separated by commas. Without it, the whole catalog."),
  method,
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

export async function viewUser(
  { scope, model, history, fit }: SolvedUser,
  comparison: Comparison,
): Promise<SliderView> {
  return viewSliders(
    await loadCatalog(scope),
    currentSliders(model, history, () => fit.weights),
    history,
    comparison,
  );
}

/** Gives the ids that the catalog lacks. */
async function checkComparison(
  scope: Scope,
  { items, context }: Comparison,
): Promise<string[] | undefined> {
  if (context) checkContext(scope.stored.model.contexts, context, ["context"]);
  return (await loadCandidates(scope, items)).unknown;
}

function fromQuery({ items, method }: z.infer<typeof query>): Comparison {
  return { items: items?.split(",").filter((id) => id !== ""), method };
}

function readSliders(
  context: AppContext,
  comparison: Comparison,
): Promise<z.infer<typeof slidersSchema>> {
  return withScope(context.var.user, async (scope) => {
    const user = await solveUser(context, scope, await readSnapshot(scope, "history"));
    const unknown = await checkComparison(scope, comparison);
    return { ...(await viewUser(user, comparison)), unknown };
  });
}

/** The trade-offs are the matrix of a user who has said nothing. */
function readTradeoffs(
  context: AppContext,
  comparison: Comparison,
): Promise<z.infer<typeof tradeoffsSchema>> {
  return withScope(context.var.user, async (scope) => {
    const { model } = await readSnapshot(scope, "weights");
    const unknown = await checkComparison(scope, comparison);
    const sliders = slidersOfWeights(model, model.prior.weights);
    const { attributes, matrix } = viewSliders(await loadCatalog(scope), sliders, [], comparison);
    return { attributes, matrix, unknown };
  });
}

const tradeoffsRoute = {
  ...access.userByKey,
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
