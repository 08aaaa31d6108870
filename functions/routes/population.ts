import { z } from "@hono/zod-openapi";
import { describePrior, withPopulation } from "../../lib/learn/population/population.ts";
import { weightsSchema } from "../../lib/model/definition.ts";
import type { Model } from "../../lib/model/model.ts";
import { dropPrior, type PriorRow, readPrior } from "../../lib/store/catalog/populations.ts";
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

function present(model: Model, prior: PriorRow | undefined): z.infer<typeof populationSchema> {
  return {
    count: prior?.population.count ?? 0,
    fittedAt: prior ? toTime(prior.createdAt) : null,
    ...describePrior(withPopulation(model, prior?.population ?? null)),
  };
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
    responses: replies("What a new user starts from.", populationSchema),
  },
  async (context) => {
    const { cluster, model: stored } = context.var;
    return context.json(present(stored.model, await readPrior(cluster.main, stored.uid)), 200);
  },
);

population.openapi(
  {
    ...route,
    method: "post",
    operationId: "refitPopulation",
    responses: replies("The population, refitted now.", populationSchema),
  },
  async (context) => {
    const { cluster, model: stored } = context.var;
    return context.json(
      present(stored.model, await refit(cluster, stored, await sampleUsers(cluster, stored.uid))),
      200,
    );
  },
);

population.openapi(
  { ...route, method: "delete", operationId: "dropPopulation", responses: deleted },
  async (context) => {
    await dropPrior(context.var.cluster.main, context.var.model.uid);
    return context.body(null, 204);
  },
);
