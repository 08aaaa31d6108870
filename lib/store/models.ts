import { and, eq, gt, inArray, type SQL } from "drizzle-orm";
import { stringify } from "safe-stable-stringify";
import { itemCapacity } from "../model/catalog.ts";
import type { ModelDefinition } from "../model/definition.ts";
import { createModel, type Model } from "../model/model.ts";
import { droppedRanges } from "../model/ranges.ts";
import { Problem, quote } from "../problem.ts";
import { type Database, randomTag, type Statement, transact } from "./database.ts";
import { type Page, type PageRequest, toPage } from "./pages.ts";
import { selectRanges, toObserved, widenStored } from "./ranges.ts";
import { answers, items, layouts, models, priors, ranges, users } from "./schema.ts";

export type ModelRow = typeof models.$inferSelect;

export interface StoredModel extends ModelRow {
  readonly model: Model;
}

export function noModel(id: string): Problem {
  return new Problem(
    "not-found",
    `There is no model ${quote(id)}. PUT /v1/models/{model} makes one.`,
  );
}

function isModel(projectId: string, id: string): SQL | undefined {
  return and(eq(models.projectId, projectId), eq(models.id, id));
}

export async function readModel(db: Database, projectId: string, id: string): Promise<StoredModel> {
  const which = isModel(projectId, id);
  const [[row], observed] = await db.batch([
    db.select().from(models).where(which),
    selectRanges(db, which),
  ]);
  if (!row) throw noModel(id);
  return { ...row, model: createModel(row.definition, toObserved(observed)) };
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
  const [[row]] = await transact(
    db,
    previous ? widenStored(db, previous.uid, droppedRanges(previous.definition, definition)) : [],
    [
      db
        .insert(models)
        .values({ projectId, id, uid: randomTag(), itemCount: 0, catalogBytes: 0, ...changes })
        .onConflictDoUpdate({ target: [models.projectId, models.id], set: changes })
        .returning(),
    ],
  );
  return row;
}

export async function listModels(
  db: Database,
  projectId: string,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<ModelRow>> {
  const rows = await db
    .select()
    .from(models)
    .where(and(eq(models.projectId, projectId), gt(models.id, cursor)))
    .orderBy(models.id)
    .limit(limit + 1);
  return toPage(rows, limit, ({ id }) => id);
}

/** Deletes the models that match, and every row that they own. */
export function modelDeletions(db: Database, which: SQL | undefined): Statement[] {
  const uids = db.select({ uid: models.uid }).from(models).where(which);
  const owned = [answers, users, items, layouts, ranges, priors].map((table) =>
    db.delete(table).where(inArray(table.modelUid, uids)),
  );
  return [...owned, db.delete(models).where(which)];
}

export async function deleteModel(db: Database, projectId: string, id: string): Promise<void> {
  const which = isModel(projectId, id);
  const [found] = await db.batch([
    db.select({ id: models.id }).from(models).where(which),
    ...modelDeletions(db, which),
  ]);
  if (found.length === 0) throw noModel(id);
}
