import { readPanel } from "../../lib/evaluate/panel.ts";
import { findSegments } from "../../lib/evaluate/segments.ts";
import { fitPopulation } from "../../lib/learn/population/refit.ts";
import type { Histories } from "../../lib/learn/population/sample.ts";
import { MEGABYTE } from "../../lib/limits.ts";
import { evaluationOf, summarize } from "../../lib/stages/evaluation.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import {
  dueModels,
  markChecked,
  readReport,
  savePopulation,
  saveReport,
} from "../../lib/store/catalog/populations.ts";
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

function readUsers(cluster: Cluster, { uid, ownModel }: StoredModel): Histories {
  makeRoom(FIT_BYTES);
  return historiesOf(cluster, uid, ownModel.fields.size, TRIPS.toRead);
}

/** Fits and stores a new population prior, and its evaluation. With no evidence, the present prior stays. */
export async function refit(cluster: Cluster, stored: StoredModel): Promise<void> {
  const activity = await readActivity(cluster, stored.uid);
  let evaluation = summarize([]);
  const population = await fitPopulation(
    stored.ownModel,
    readUsers(cluster, stored),
    stored.population,
    (panel, tested) => {
      evaluation = evaluationOf(panel, tested);
    },
  );
  if (population.count > 0) await savePopulation(cluster, stored, population, activity);
  await saveReport(cluster, stored.uid, "evaluation", evaluation);
}

/** It takes in more users than the one beside a fit, and leaves the population as it is. */
export async function evaluate(cluster: Cluster, stored: StoredModel) {
  const evaluation = evaluationOf(await readPanel(stored.ownModel, readUsers(cluster, stored)));
  return saveReport(cluster, stored.uid, "evaluation", evaluation);
}

/** The last ones, unless the model or its population has changed, users have gone or much has been said. */
export async function currentSegments(cluster: Cluster, stored: StoredModel) {
  const { uid, fitRevision: revision, ownModel } = stored;
  const last = await readReport(cluster, uid, "segments");
  const activity = await readActivity(cluster, uid);
  if (last?.revision === revision) {
    const growth = activity - last.activity;
    const allowed = last.segments.length > 0 ? NOTABLE_CHANGE * last.activity : 0;
    if (growth >= 0 && growth <= allowed) return last;
  }
  const found = findSegments(await readPanel(ownModel, readUsers(cluster, stored)));
  return saveReport(cluster, uid, "segments", { ...found, revision, activity });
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
  let fits = 0;
  for (const { projectId, uid, ...last } of await dueModels(cluster, MOST_CHECKS)) {
    if (cluster.cost.trips > TRIPS.toBegin) return;
    try {
      await markChecked(cluster, uid, scheduledTime);
      const activity = await readActivity(cluster, uid);
      if (!isDue(last, activity, scheduledTime)) continue;
      if (++fits > MOST_FITS) return await markChecked(cluster, uid, 0);
      const [stored] = await readModel(cluster, { uid });
      if (stored) await refit(cluster, stored);
      await publishChanges(cluster, projectId);
    } catch (error) {
      logFailure(error);
    }
  }
}
