// Work that is done a bounded share at a time, by a request and then by the cron.
import { z } from "@hono/zod-openapi";
import type { Cluster } from "../lib/store/cluster.ts";
import { sweep } from "../lib/store/deletions.ts";
import { expireErasures } from "../lib/store/erasures.ts";
import { grow, readGrowth } from "../lib/store/growth.ts";
import { access } from "./http/access.ts";
import type { AppContext } from "./http/env.ts";
import { logFailure } from "./http/logs.ts";
import { createRouter, replies } from "./http/routes.ts";

/** Round trips, of an invocation's 1,000. A request's few sweep away most models before the reply. */
const SWEEP_TRIPS = { request: 40, cron: 900 };

/** Sweeps even if there was nothing to delete, since that may be the retry of a deletion. */
export async function deleteAndSweep(context: AppContext, deleting: Promise<void>) {
  const { cluster, project } = context.var;
  await deleting.finally(() => sweep(cluster, SWEEP_TRIPS.request, project));
  return context.body(null, 204);
}

export async function keepUp(cluster: Cluster, now: number): Promise<void> {
  await grow(cluster).catch(logFailure);
  await expireErasures(cluster, now).catch(logFailure);
  await sweep(cluster, SWEEP_TRIPS.cron).catch(logFailure);
}

const growthSchema = z
  .object({
    bound: z.int().describe("How many databases are bound."),
    inUse: z.int().describe("How many the users were last spread over in full."),
    bucketsLeft: z.int(),
    done: z.boolean(),
  })
  .meta({ id: "Databases" });

const route = { ...access.admin, path: "/v1/databases" } as const;

export const upkeep = createRouter();

upkeep.openapi(
  {
    ...route,
    method: "get",
    operationId: "readDatabases",
    responses: replies("How far the users are spread.", growthSchema),
  },
  async (context) => context.json(await readGrowth(context.var.cluster), 200),
);

upkeep.openapi(
  {
    ...route,
    method: "post",
    operationId: "spreadUsers",
    responses: replies("Some users were moved. Repeat until `done`.", growthSchema),
  },
  async (context) => {
    await grow(context.var.cluster);
    return context.json(await readGrowth(context.var.cluster), 200);
  },
);
