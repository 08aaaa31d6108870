import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";

for (const database of [env.DB, env.SPARE_1, env.SPARE_2])
  await applyD1Migrations(database, env.MIGRATIONS);
