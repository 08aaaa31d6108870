import type { z } from "@hono/zod-openapi";
import { priorOf, priorSchema } from "../../lib/stages/population.ts";
import { dropPopulation } from "../../lib/store/catalog/populations.ts";
import { type ModelScope, openModel } from "../../lib/store/scope.ts";
import { readActivity } from "../../lib/store/users/samples.ts";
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

const populationSchema = priorSchema
  .extend({ fittedAt: timeSchema.nullable() })
  .meta({ id: "Population" });

function present({ stored }: ModelScope): z.infer<typeof populationSchema> {
  const { model, population, fittedAt } = stored;
  const time = fittedAt === null ? null : toTime(fittedAt);
  return { ...priorOf(model, population?.count ?? 0), fittedAt: time };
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
    await refit(cluster, stored, await readActivity(cluster, stored.uid));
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
