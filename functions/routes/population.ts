import type { z } from "@hono/zod-openapi";
import { priorOf, priorSchema } from "../../lib/stages/population.ts";
import { dropPopulation } from "../../lib/store/catalog/populations.ts";
import { type ModelScope, openModel } from "../../lib/store/scope.ts";
import { access } from "../http/access.ts";
import { route } from "../http/route.ts";
import { MODEL, timeSchema, toTime } from "../http/routes.ts";
import { refit } from "../jobs/refit.ts";

const populationSchema = priorSchema
  .extend({ fittedAt: timeSchema.nullable() })
  .meta({ id: "Population" });

function present({ stored }: ModelScope): z.infer<typeof populationSchema> {
  const { model, population, fittedAt } = stored;
  const time = fittedAt === null ? null : toTime(fittedAt);
  return { ...priorOf(model, population?.count ?? 0), fittedAt: time };
}

export const population = [
  route(access.model, `GET ${MODEL}/population`, {
    id: "readPopulation",
    reply: ["What every user starts from.", populationSchema],
    run: present,
  }),
  route(access.model, `POST ${MODEL}/population`, {
    id: "refitPopulation",
    reply: ["The population, refitted now.", populationSchema],
    async run(scope) {
      await refit(scope.cluster, scope.stored);
      return present(await openModel(scope));
    },
  }),
  route(access.model, `DELETE ${MODEL}/population`, {
    id: "dropPopulation",
    run: ({ cluster, stored }) => dropPopulation(cluster, stored.uid),
  }),
];
