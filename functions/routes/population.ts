import { z } from "@hono/zod-openapi";
import { describePrior } from "../../lib/learn/population/population.ts";
import { weightsSchema } from "../../lib/model/definition.ts";
import { dropPopulation } from "../../lib/store/catalog/populations.ts";
import { type ModelScope, openModel } from "../../lib/store/scope.ts";
import { sampleUsers } from "../../lib/store/users/samples.ts";
import { access } from "../http/access.ts";
import {
  createRouter,
  deleted,
  MODEL,
  modelParams,
  replies,
  timeSchema,
  toTime,
} from "../http/routes.ts";
import { refit } from "../jobs/refit.ts";
import { importanceSchema } from "../state.ts";

const populationSchema = z
  .object({
    count: z
      .int()
      .describe("The users that it was fitted on. Under 10, this is the model's own prior."),
    fittedAt: timeSchema.nullable(),
    mean: weightsSchema,
    spread: weightsSchema,
    importance: importanceSchema,
    slipRate: z.number().describe("The share of answers that seem to be mistakes."),
  })
  .meta({ id: "Population" });

function present({ stored }: ModelScope): z.infer<typeof populationSchema> {
  const { model, population, fittedAt } = stored;
  const count = population?.count ?? 0;
  return { count, fittedAt: fittedAt === null ? null : toTime(fittedAt), ...describePrior(model) };
}

const route = {
  ...access.model,
  path: `${MODEL}/population`,
  request: { params: modelParams },
} as const;

export const population = createRouter();

population.openapi(
  {
    ...route,
    method: "get",
    operationId: "readPopulation",
    responses: replies("What every user starts from.", populationSchema),
  },
  (context) => context.json(present(context.var.model), 200),
);

population.openapi(
  {
    ...route,
    method: "post",
    operationId: "refitPopulation",
    responses: replies("The population, refitted now.", populationSchema),
  },
  async (context) => {
    const { cluster, stored } = context.var.model;
    await refit(cluster, stored, await sampleUsers(cluster, stored.uid));
    return context.json(present(await openModel(context.var.model)), 200);
  },
);

population.openapi(
  { ...route, method: "delete", operationId: "dropPopulation", responses: deleted },
  async (context) => {
    await dropPopulation(context.var.cluster.main, context.var.model.stored.uid);
    return context.body(null, 204);
  },
);
