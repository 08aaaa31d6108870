import { fitPopulation } from "../../lib/learn/population/fit.ts";
import { takeSample } from "../../lib/learn/population/sample.ts";
import { readModel, type StoredModel } from "../../lib/store/catalog/models.ts";
import {
  dueModels,
  markChecked,
  type PriorRow,
  readPrior,
  savePrior,
} from "../../lib/store/catalog/populations.ts";
import { populationBytes } from "../../lib/store/footprint.ts";
import type { Cluster } from "../../lib/store/shards/cluster.ts";
import { publishChanges } from "../../lib/store/tenants/changes.ts";
import { readHistories, type SampledUsers, sampleUsers } from "../../lib/store/users/samples.ts";
import { logFailure } from "../http/logs.ts";

/** Of an invocation's 1,000 round trips, which leaves enough for the model in hand. */
const MOST_TRIPS = 850;
const MOST_CHECKS = 200;
const MOST_FITS = 20;
/** A prior is kept for good, so a new one must be worth it: this much more activity, or any in a week. */
const NOTABLE_CHANGE = 0.1;
const WEEK = 7 * 24 * 60 * 60 * 1000;

/** Fits and stores a new population prior. With no evidence, the present one stays. */
export async function refit(
  { main: db, claim }: Cluster,
  stored: StoredModel,
  sampled: SampledUsers,
): Promise<PriorRow | undefined> {
  const { uid, model } = stored;
  await claim.reserve("population", populationBytes(model, sampled.activity));
  const population = fitPopulation(model, await takeSample(model, readHistories(uid, sampled)));
  if (population.count > 0) await savePrior(db, stored, population, sampled.activity);
  return readPrior(db, uid);
}

function isDue(prior: PriorRow | undefined, { activity }: SampledUsers, now: number): boolean {
  if (!prior) return activity > 0;
  const change = Math.abs(activity - prior.activity);
  return change > (now - prior.createdAt > WEEK ? 0 : NOTABLE_CHANGE * prior.activity);
}

/** The cron. Models take turns, and one that fails waits for its next turn like any other. */
export async function refitDueModels(cluster: Cluster, scheduledTime: number): Promise<void> {
  const db = cluster.main;
  let fits = 0;
  for (const { projectId, id, uid } of await dueModels(db, MOST_CHECKS)) {
    if (cluster.cost.trips > MOST_TRIPS) return;
    try {
      await markChecked(db, uid, scheduledTime);
      const sampled = await sampleUsers(cluster, uid);
      if (!isDue(await readPrior(db, uid), sampled, scheduledTime)) continue;
      if (++fits > MOST_FITS) return await markChecked(db, uid, 0);
      await refit(cluster, await readModel(db, projectId, id), sampled);
      await publishChanges(cluster, projectId);
    } catch (error) {
      logFailure(error);
    } finally {
      cluster.claim.release();
    }
  }
}
