import { Cluster } from "../lib/store/shards/cluster.ts";
import { app } from "./app.ts";
import type { Bindings } from "./http/env.ts";
import { refitDueModels } from "./jobs/refit.ts";
import { keepUp } from "./jobs/upkeep.ts";

/** As in wrangler.toml. Any other schedule refits populations. */
const UPKEEP_CRON = "*/5 * * * *";

export default {
  fetch: app.fetch,
  scheduled: ({ cron, scheduledTime }, env) =>
    (cron === UPKEEP_CRON ? keepUp : refitDueModels)(new Cluster(env), scheduledTime),
} satisfies ExportedHandler<Bindings>;
