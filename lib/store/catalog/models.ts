import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import { stringify } from "safe-stable-stringify";
import { LIMITS } from "../../limits.ts";
import { itemCapacity } from "../../model/catalog.ts";
import type { ModelDefinition } from "../../model/definition.ts";
import { createModel } from "../../model/model.ts";
import { Problem, quote } from "../../problem.ts";
import { type Database, transact } from "../database.ts";
import { type Page, type PageRequest, readPage } from "../pages.ts";
import { type ModelRow, models, projects } from "../schema.ts";
import { randomTag } from "../tags.ts";
import { countModelChange } from "../tenants/changes.ts";
import { deletingModels } from "../tenants/deletions.ts";
import { droppingPopulation } from "./populations.ts";

export function noModel(id: string, mend = "PUT /v1/models/{model} makes one."): Problem {
  return new Problem("not-found", `There is no model ${quote(id)}. ${mend}`);
}

function isModel(projectId: string, id: string): SQL | undefined {
  return and(eq(models.projectId, projectId), eq(models.id, id));
}

function changedMeanwhile(): Problem {
  return new Problem("conflict", "The model changed while this file was read. Send it again.");
}

/** The columns of `models` after `revision`. */
const NEW_MODEL = sql.raw("'', '', null, null, null, null, 0, 0, 0, 0, 0, 0, 0");

/** Creates or replaces a model. Its items, users and answers stay. With `only`, it replaces no other definition. */
export async function putModel(
  db: Database,
  projectId: string,
  id: string,
  definition: ModelDefinition,
  only?: ModelDefinition,
): Promise<ModelRow> {
  const previous = await db.select().from(models).where(isModel(projectId, id)).get();
  // An app may put its model at every start, which should not drop every user's cached weights.
  if (previous && stringify(previous.definition) === stringify(definition)) return previous;
  if (only && stringify(previous?.definition) !== stringify(only)) throw changedMeanwhile();
  createModel(definition);
  if (previous && previous.itemCount > itemCapacity(definition)) {
    const detail = `this many can describe ${itemCapacity(definition)} items, and the model has ${previous.itemCount}; use fewer, or delete items`;
    throw new Problem("invalid", detail, ["attributes"]);
  }
  // New presets would count for nothing beside a population that was fitted without them.
  const hasNewPrior =
    previous && stringify(previous.definition.prior) !== stringify(definition.prior);
  const others = sql`(select count(*) from ${models} where project_id = ${projectId} and id != ${id})`;
  const revision = randomTag();
  const putting = db
    .insert(models)
    .select(
      sql`select id, ${id}, ${randomTag()}, ${JSON.stringify(definition)}, ${revision}, ${NEW_MODEL}
        from ${projects} where id = ${projectId} and deleted_at is null and ${others} < ${LIMITS.models}`,
    )
    .onConflictDoUpdate({
      target: [models.projectId, models.id],
      set: { definition, revision },
      ...(only && previous && { setWhere: eq(models.revision, previous.revision) }),
    });
  const present = sql`(select uid from ${models} where ${isModel(projectId, id)})`;
  const [[row]] = await transact(
    db,
    [
      ...(hasNewPrior ? droppingPopulation(db, previous.uid) : []),
      putting,
      countModelChange(db, present),
    ],
    [db.select().from(models).where(isModel(projectId, id))],
  );
  if (only && row?.revision !== revision) throw changedMeanwhile();
  if (row) return row;
  throw new Problem(
    "too-large",
    `A project has at most ${LIMITS.models} models. Delete one first.`,
  );
}

export function listModels(
  db: Database,
  projectId: string,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<ModelRow>> {
  const where = and(eq(models.projectId, projectId), gt(models.id, cursor));
  return readPage(db, models, where, sql`octet_length(definition)`, limit);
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
