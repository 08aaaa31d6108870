import { grow, growthSchema, readGrowth } from "../../lib/store/shards/growth.ts";
import { access } from "../http/access.ts";
import { route } from "../http/route.ts";

export const databases = [
  route(access.admin, "GET /v1/databases", {
    id: "readDatabases",
    reply: ["How far the users are spread, and each database's share of its 10 GB.", growthSchema],
    run: ({ cluster }) => readGrowth(cluster),
  }),
  route(access.admin, "POST /v1/databases", {
    id: "spreadUsers",
    reply: ["Some users were moved. Repeat until `done`.", growthSchema],
    run: ({ cluster }) => grow(cluster).then(() => readGrowth(cluster)),
  }),
];
