// A model's one population prior, which all its users follow.
import { and, eq, exists, sql } from "drizzle-orm";
import type { Population } from "../../learn/population/population.ts";
import type { Database, Statement } from "../database.ts";
import { type ModelRow, models, populations } from "../schema.ts";
import { hash } from "../tags.ts";
import { countModelChange } from "../tenants/changes.ts";

const ID_LENGTH = 24;
/** At up to four bytes a character, a part is within D1's 2 MB a row. */
const PARTS = /.{1,400000}/gsu;

export function inParts(text: string): string[] {
  return text.match(PARTS) ?? [];
}

/** It takes effect only if the model's presets and its population are still those that the fit began with. */
export async function savePopulation(
  db: Database,
  { uid, definition, populationId }: ModelRow,
  population: Population,
  activity: number,
): Promise<void> {
  const text = JSON.stringify(population);
  const presets = definition.prior ? JSON.stringify(definition.prior) : null;
  const isModel = sql`uid = ${uid} and population_id is ${populationId} and definition -> 'prior' is ${presets}`;
  const isOpen = exists(db.select({ uid: models.uid }).from(models).where(isModel));
  await db.batch([
    db.delete(populations).where(and(eq(populations.modelUid, uid), isOpen)),
    ...inParts(text).map((part, index) =>
      db
        .insert(populations)
        .select(sql`select uid, ${index}, ${part} from ${models} where ${isModel}`),
    ),
    db
      .update(models)
      // Named by its content, so that fitting the same evidence again keeps every user's cache.
      .set({ populationId: hash(text).slice(0, ID_LENGTH), fittedAt: Date.now(), activity })
      .where(isModel),
    countModelChange(db, uid),
  ]);
}

/** Users follow the model's own prior again. The batch must count a change to the model. */
export function droppingPopulation(db: Database, uid: string): [Statement, Statement] {
  return [
    db.update(models).set({ populationId: null, fittedAt: null }).where(eq(models.uid, uid)),
    db.delete(populations).where(eq(populations.modelUid, uid)),
  ];
}

export async function dropPopulation(db: Database, uid: string): Promise<void> {
  await db.batch([...droppingPopulation(db, uid), countModelChange(db, uid)]);
}

/** The models that the cron has left alone for longest. */
export function dueModels(db: Database, limit: number) {
  const { projectId, uid, fittedAt, activity } = models;
  return db
    .select({ projectId, uid, fittedAt, activity })
    .from(models)
    .where(sql`${models.definition} ->> 'autoRefit' is not 0`)
    .orderBy(models.checkedAt)
    .limit(limit);
}

export async function markChecked(db: Database, uid: string, time: number): Promise<void> {
  await db.update(models).set({ checkedAt: time }).where(eq(models.uid, uid));
}
