// Work that is done a bounded share at a time, by a request and then by the cron.
import { expireStaged } from "../../lib/store/catalog/item-log.ts";
import type { Cluster } from "../../lib/store/shards/cluster.ts";
import { grow } from "../../lib/store/shards/growth.ts";
import { sweep } from "../../lib/store/tenants/deletions.ts";
import { expireErasures } from "../../lib/store/users/erasures.ts";
import type { ProjectScope } from "../http/access.ts";
import { logFailure } from "../http/logs.ts";

/** Round trips, of an invocation's 1,000. A request's few sweep away most models before the reply. */
const SWEEP_TRIPS = { request: 40, cron: 900 };

/** Sweeps even if there was nothing to delete, since that may be the retry of a deletion. */
export function thenSweep({ cluster, project }: ProjectScope, deleting: Promise<void>) {
  return deleting.finally(() => sweep(cluster, SWEEP_TRIPS.request, project));
}

export async function keepUp(cluster: Cluster, now: number): Promise<void> {
  await grow(cluster).catch(logFailure);
  await expireErasures(cluster, now).catch(logFailure);
  await expireStaged(cluster, now).catch(logFailure);
  await sweep(cluster, SWEEP_TRIPS.cron).catch(logFailure);
}
