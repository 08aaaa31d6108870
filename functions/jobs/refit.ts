import { fitPopulation } from "../../lib/learn/population/refit.ts";
import { MEGABYTE } from "../../lib/limits.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { dueModels, markChecked, savePopulation } from "../../lib/store/catalog/populations.ts";
import { readModel, type StoredModel } from "../../lib/store/catalog/stored-model.ts";
import type { Cluster } from "../../lib/store/shards/cluster.ts";
import { publishChanges } from "../../lib/store/shards/everywhere.ts";
import { historiesOf, readActivity } from "../../lib/store/users/samples.ts";
import { logFailure } from "../http/logs.ts";

/** Of an invocation's 1,000 round trips: no fit starts after the first, and none reads after the second. */
const TRIPS = { toBegin: 300, toRead: 900 };
const MOST_CHECKS = 200;
const MOST_FITS = 20;
/** A new population has every user solved again, so it takes this much more activity, or any in a week. */
const NOTABLE_CHANGE = 0.1;
const WEEK = 7 * 24 * 60 * 60 * 1000;
/** At the bounds of a sample. */
const FIT_BYTES = 40 * MEGABYTE;

/** Fits and stores a new population prior. With no evidence, the present one stays. */
export async function refit(
  cluster: Cluster,
  stored: StoredModel,
  activity: number,
): Promise<void> {
  const { uid, ownModel, population: previous } = stored;
  makeRoom(FIT_BYTES);
  const histories = historiesOf(cluster, uid, ownModel.fields.size, TRIPS.toRead);
  const population = await fitPopulation(ownModel, histories, previous);
  if (population.count > 0) await savePopulation(cluster.main, stored, population, activity);
}

function isDue(
  last: Pick<StoredModel, "fittedAt" | "activity">,
  activity: number,
  now: number,
): boolean {
  if (last.fittedAt === null) return activity > 0;
  const change = Math.abs(activity - last.activity);
  return change > (now - last.fittedAt > WEEK ? 0 : NOTABLE_CHANGE * last.activity);
}

/** The cron. Models take turns, and one that fails waits for its next turn like any other. */
export async function refitDueModels(cluster: Cluster, scheduledTime: number): Promise<void> {
  const db = cluster.main;
  let fits = 0;
  for (const { projectId, uid, ...last } of await dueModels(db, MOST_CHECKS)) {
    if (cluster.cost.trips > TRIPS.toBegin) return;
    try {
      await markChecked(db, uid, scheduledTime);
      const activity = await readActivity(cluster, uid);
      if (!isDue(last, activity, scheduledTime)) continue;
      if (++fits > MOST_FITS) return await markChecked(db, uid, 0);
      const stored = await readModel(cluster, uid);
      if (stored) await refit(cluster, stored, activity);
      await publishChanges(cluster, projectId);
    } catch (error) {
      logFailure(error);
    }
  }
}
