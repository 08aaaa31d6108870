import { and, eq, sql } from "drizzle-orm";
import { type Population, withPopulation } from "../../learn/population/population.ts";
import type { Model } from "../../model/model.ts";
import { createCache } from "../cache.ts";
import type { Database } from "../database.ts";
import { models, priors } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { hash } from "../tags.ts";
import { countModelChange } from "../tenants/changes.ts";
import { modelBytes, noModel, type StoredModel } from "./models.ts";

export type PriorRow = typeof priors.$inferSelect;

const ID_LENGTH = 24;

/** Models with an older prior, by revision and the prior's id. */
const pinned = createCache<Model>("pinned", "model");

/** The prior that the model gives a new user. */
export function readPrior(db: Database, uid: string): Promise<PriorRow | undefined> {
  const current = sql`(select prior_id from ${models} where uid = ${uid})`;
  return db
    .select()
    .from(priors)
    .where(and(eq(priors.modelUid, uid), eq(priors.id, current)))
    .get();
}

export function rememberPrior(
  { revision, model }: StoredModel,
  { id, population }: PriorRow,
): Model {
  const key = `${revision}/${id}`;
  return pinned.get(key) ?? pinned.set(key, withPopulation(model, population), modelBytes(model));
}

/** The model as a user who is pinned to this prior has it. */
export async function loadPinnedModel(
  { cluster, stored }: { cluster: Cluster; stored: StoredModel },
  priorId: string | null,
): Promise<Model> {
  if (priorId === null) return stored.model;
  const known = pinned.get(`${stored.revision}/${priorId}`);
  if (known) return known;
  const isPrior = and(eq(priors.modelUid, stored.uid), eq(priors.id, priorId));
  const row = await cluster.primary.select().from(priors).where(isPrior).get();
  if (!row) throw noModel(stored.id);
  return rememberPrior(stored, row);
}

/** It takes effect only if the model's presets and its prior are still those that the fit began with. */
export async function savePrior(
  db: Database,
  { uid, definition, priorId }: StoredModel,
  population: Population,
  activity: number,
): Promise<void> {
  // Named by its content, so that fitting the same evidence again stores nothing more.
  const text = JSON.stringify(population);
  const id = hash(text).slice(0, ID_LENGTH);
  const createdAt = Date.now();
  const presets = definition.prior ? JSON.stringify(definition.prior) : null;
  const isModel = sql`uid = ${uid} and prior_id is ${priorId} and definition -> 'prior' is ${presets}`;
  await db.batch([
    db
      .insert(priors)
      .select(
        sql`select uid, ${id}, ${createdAt}, ${activity}, ${text} from ${models} where ${isModel}`,
      )
      .onConflictDoUpdate({
        target: [priors.modelUid, priors.id],
        set: { createdAt, activity },
      }),
    db.update(models).set({ priorId: id }).where(isModel),
    countModelChange(db, uid),
  ]);
}

/** New users start from the model's own prior again. Those pinned to a population stay with it. */
export async function dropPrior(db: Database, uid: string): Promise<void> {
  await db.batch([
    db.update(models).set({ priorId: null }).where(eq(models.uid, uid)),
    countModelChange(db, uid),
  ]);
}

/** The models that the cron has left alone for longest. */
export function dueModels(
  db: Database,
  limit: number,
): Promise<{ projectId: string; id: string; uid: string }[]> {
  return db
    .select({ projectId: models.projectId, id: models.id, uid: models.uid })
    .from(models)
    .where(sql`${models.definition} ->> 'autoRefit' is not 0`)
    .orderBy(models.checkedAt)
    .limit(limit);
}

export async function markChecked(db: Database, uid: string, time: number): Promise<void> {
  await db.update(models).set({ checkedAt: time }).where(eq(models.uid, uid));
}
