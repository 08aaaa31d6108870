import { fitPopulation } from "../lib/learn/population/fit.ts";
import { takeSample } from "../lib/learn/population/sample.ts";
import { type Database, openDatabase } from "../lib/store/database.ts";
import { readModel, type StoredModel } from "../lib/store/models.ts";
import {
  dueModels,
  markChecked,
  type PriorRow,
  readHistories,
  readPrior,
  type SampledUsers,
  sampleUsers,
  savePrior,
} from "../lib/store/priors.ts";
import type { Bindings } from "./http/env.ts";
import { logFailure } from "./http/problems.ts";

/** A check takes 3 of an invocation's 1,000 queries, and a fit up to 24 more. */
const MOST_CHECKS = 150;
const MOST_FITS = 20;
/** A prior is kept for good, so a new one must be worth it: this much more activity, or any in a week. */
const NOTABLE_CHANGE = 0.1;
const WEEK = 7 * 24 * 60 * 60 * 1000;

/** Fits and stores a new population prior. With no evidence, the present one stays. */
export async function refit(
  db: Database,
  { uid, model }: StoredModel,
  sampled: SampledUsers,
): Promise<PriorRow | undefined> {
  const population = fitPopulation(
    model,
    await takeSample(model, readHistories(db, uid, sampled.ids)),
  );
  return population.count > 0
    ? savePrior(db, uid, population, sampled.activity)
    : readPrior(db, uid);
}

function isDue(prior: PriorRow | undefined, { activity }: SampledUsers, now: number): boolean {
  if (!prior) return activity > 0;
  const change = Math.abs(activity - prior.activity);
  return change > (now - prior.createdAt > WEEK ? 0 : NOTABLE_CHANGE * prior.activity);
}

/** The cron. Models take turns, and one that fails waits for its next turn like any other. */
export async function refitDueModels(
  { scheduledTime }: ScheduledController,
  env: Bindings,
): Promise<void> {
  const db = openDatabase(env.DB);
  let fits = 0;
  for (const { projectId, id, uid } of await dueModels(db, MOST_CHECKS)) {
    try {
      await markChecked(db, uid, scheduledTime);
      const sampled = await sampleUsers(db, uid);
      if (!isDue(await readPrior(db, uid), sampled, scheduledTime)) continue;
      if (++fits > MOST_FITS) return await markChecked(db, uid, 0);
      await refit(db, await readModel(db, projectId, id), sampled);
    } catch (error) {
      logFailure(error as Error);
    }
  }
}
