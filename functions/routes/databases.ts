import { grow, growthSchema, readGrowth } from "../../lib/store/shards/growth.ts";
import { access } from "../http/access.ts";
import { createRouter, replies } from "../http/routes.ts";

const route = { ...access.admin, path: "/v1/databases" } as const;

export const databases = createRouter();

databases.openapi(
  {
    ...route,
    method: "get",
    operationId: "readDatabases",
    responses: replies("How far the users are spread.", growthSchema),
  },
  async (context) => context.json(await readGrowth(context.var.cluster), 200),
);

databases.openapi(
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
