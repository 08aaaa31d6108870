import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import { stringify } from "safe-stable-stringify";
import { LIMITS } from "../../limits.ts";
import { itemCapacity } from "../../model/catalog.ts";
import type { ModelDefinition } from "../../model/definition.ts";
import { createModel, type Model } from "../../model/model.ts";
import { droppedRanges } from "../../model/ranges.ts";
import { Problem, quote } from "../../problem.ts";
import { type Database, transact } from "../database.ts";
import { joinPage, type Page, type PageRequest, splitPage } from "../pages.ts";
import { models, projects } from "../schema.ts";
import { randomTag } from "../tags.ts";
import { countModelChange } from "../tenants/changes.ts";
import { deletingModels } from "../tenants/deletions.ts";
import { selectRanges, toObserved, widenStored } from "./ranges.ts";

export type ModelRow = typeof models.$inferSelect;

export interface StoredModel extends ModelRow {
  readonly model: Model;
}

/** Roughly a factor's lookup tables and its row in two covariances, in V8. */
const BYTES_PER_FACTOR = 4096;

export function modelBytes({ factorCount }: Model): number {
  return BYTES_PER_FACTOR * factorCount;
}

export function noModel(id: string, mend = "PUT /v1/models/{model} makes one."): Problem {
  return new Problem("not-found", `There is no model ${quote(id)}. ${mend}`);
}

function isModel(projectId: string, id: string): SQL | undefined {
  return and(eq(models.projectId, projectId), eq(models.id, id));
}

export async function findModel(
  db: Database,
  projectId: string,
  id: string,
): Promise<StoredModel | undefined> {
  const which = isModel(projectId, id);
  const [[row], observed] = await db.batch([
    db.select().from(models).where(which),
    selectRanges(db, which),
  ]);
  return row && { ...row, model: createModel(row.definition, toObserved(observed)) };
}

export async function readModel(db: Database, projectId: string, id: string): Promise<StoredModel> {
  const stored = await findModel(db, projectId, id);
  if (!stored) throw noModel(id);
  return stored;
}

/** Creates or replaces a model. Its items, users and answers stay. */
export async function putModel(
  db: Database,
  projectId: string,
  id: string,
  definition: ModelDefinition,
): Promise<ModelRow> {
  const previous = await db.select().from(models).where(isModel(projectId, id)).get();
  // An app may put its model at every start, which should not drop every user's cached weights.
  if (previous && stringify(previous.definition) === stringify(definition)) return previous;
  createModel(definition);
  if (previous && previous.itemCount > itemCapacity(definition)) {
    const detail = `this many can describe ${itemCapacity(definition)} items, and the model has ${previous.itemCount}; use fewer, or delete items`;
    throw new Problem("invalid", detail, ["attributes"]);
  }
  // New presets would count for nothing beside a population that was fitted without them.
  const keepsPrior = stringify(previous?.definition.prior) === stringify(definition.prior);
  const changes = { definition, revision: randomTag(), priorId: keepsPrior ? undefined : null };
  const others = sql`(select count(*) from ${models} where project_id = ${projectId} and id != ${id})`;
  const putting = db
    .insert(models)
    .select(
      sql`select id, ${id}, ${randomTag()}, ${JSON.stringify(definition)}, ${changes.revision}, null, 0, 0, 0
        from ${projects} where id = ${projectId} and deleted_at is null and ${others} < ${LIMITS.models}`,
    )
    .onConflictDoUpdate({ target: [models.projectId, models.id], set: changes });
  const widening = previous
    ? widenStored(db, previous.uid, droppedRanges(previous.definition, definition))
    : [];
  const present = sql`(select uid from ${models} where ${isModel(projectId, id)})`;
  const [[row]] = await transact(
    db,
    [...widening, putting, countModelChange(db, present)],
    [db.select().from(models).where(isModel(projectId, id))],
  );
  if (row) return row;
  throw new Problem(
    "too-large",
    `A project has at most ${LIMITS.models} models. Delete one first.`,
  );
}

export async function listModels(
  db: Database,
  projectId: string,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<ModelRow>> {
  const where = and(eq(models.projectId, projectId), gt(models.id, cursor));
  const { page, rest } = splitPage(models.id, sql`octet_length(definition)`, where, limit);
  return joinPage(
    await db.batch([
      db.select().from(models).where(page).orderBy(models.id),
      db.select({ id: models.id }).from(models).where(rest).limit(1),
    ]),
  );
}

/** Its rows are left for `sweep`. */
export async function deleteModel(db: Database, projectId: string, id: string): Promise<void> {
  const found = await db
    .select({ uid: models.uid })
    .from(models)
    .where(isModel(projectId, id))
    .get();
  if (!found) throw noModel(id);
  await db.batch(deletingModels(db, projectId, eq(models.uid, found.uid)));
}
