import { eq, type SQL, sql } from "drizzle-orm";
import type { Population } from "../learn/population/population.ts";
import { SAMPLE } from "../learn/population/sample.ts";
import type { Answer } from "../model/answers.ts";
import { type Database, randomTag } from "./database.ts";
import { answers, models, priors, users } from "./schema.ts";

export type PriorRow = typeof priors.$inferSelect;

export interface SampledUsers {
  readonly ids: readonly string[];
  readonly activity: number;
}

/** Together these keep a page of histories to a few megabytes. */
const USERS_PER_PAGE = 50;
const BYTES_PER_USER = 200_000;

/** The prior that the matching model gives a new user. */
export function selectPrior(db: Database, whichModel: SQL | undefined) {
  const current = db.select({ uid: models.uid, id: models.priorId }).from(models).where(whichModel);
  return db.select().from(priors).where(sql`(${priors.modelUid}, ${priors.id}) = ${current}`);
}

export function readPrior(db: Database, uid: string): Promise<PriorRow | undefined> {
  return selectPrior(db, eq(models.uid, uid)).get();
}

export async function savePrior(
  db: Database,
  uid: string,
  population: Population,
  activity: number,
): Promise<PriorRow> {
  const row = { modelUid: uid, id: randomTag(), createdAt: Date.now(), activity, population };
  const isModel = eq(models.uid, uid);
  await db.batch([
    db
      .insert(priors)
      .select(
        sql`select uid, ${row.id}, ${row.createdAt}, ${activity}, ${JSON.stringify(population)} from ${models} where ${isModel}`,
      ),
    db.update(models).set({ priorId: row.id }).where(isModel),
  ]);
  return row;
}

/** New users start from the model's own prior again. Those pinned to a population stay with it. */
export async function dropPrior(db: Database, uid: string): Promise<void> {
  await db.update(models).set({ priorId: null }).where(eq(models.uid, uid));
}

/** A fair sample, in random order, that reads no more rows than it has. */
export async function sampleUsers(db: Database, uid: string): Promise<SampledUsers> {
  const rows = await db
    .select({ id: users.id, version: users.version })
    .from(users)
    .where(eq(users.modelUid, uid))
    .orderBy(users.epoch)
    .limit(SAMPLE.users);
  return {
    ids: rows.map(({ id }) => id),
    activity: rows.reduce((total, { version }) => total + version, 0),
  };
}

/** Each user's newest standing answers, oldest first. Pages are read only as they are needed. */
export async function* readHistories(
  db: Database,
  uid: string,
  ids: readonly string[],
): AsyncGenerator<Answer[]> {
  const history = sql<string | null>`(select group_concat(body) from (
    select body, sum(octet_length(body)) over (order by version desc) bytes from ${answers}
    where model_uid = ${uid} and user_id = sampled.value and body is not null
    order by version desc limit ${SAMPLE.answersEach}) where bytes <= ${BYTES_PER_USER})`;
  for (let start = 0; start < ids.length; start += USERS_PER_PAGE) {
    const page = JSON.stringify(ids.slice(start, start + USERS_PER_PAGE));
    for (const row of await db.select({ history }).from(sql`json_each(${page}) sampled`)) {
      yield JSON.parse(`[${row.history ?? ""}]`).reverse();
    }
  }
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
