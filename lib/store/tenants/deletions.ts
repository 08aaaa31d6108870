// A deleted model is gone at once, and its rows are then swept away in bounded steps.
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Database, Statement } from "../database.ts";
import { deletions, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { deleteEverywhere, publishChanges } from "../shards/everywhere.ts";
import { statement } from "../statement.ts";
import { countProjectChange } from "./changes.ts";

/** The tables that a model owns rows of: the rest of the key, and how many rows a step deletes. */
const OWNED: [string, string, number][] = [
  ["answers", "user_id, version", 5000],
  ["users", "id", 1000],
  ["items", "id", 5000],
  ["layouts", "id", 10],
  ["item_pages", "ends_at", 50],
  ["populations", "part", 10],
  ["reports", "kind, part", 10],
];

const SWEEPS = [
  ...OWNED.map(
    ([table, key, rows]) => `delete from ${table} where (model_uid, ${key}) in
      (select model_uid, ${key} from ${table} where model_uid = :modelUid limit ${rows})`,
  ),
  "delete from change_counts where project_id = :projectId and model_uid = :modelUid",
].map((text) => statement<{ projectId: string; modelUid: string }>(text));

/** Deletes those of a project's models that match, and notes them for `sweep`. */
export function deletingModels(
  db: Database,
  projectId: string,
  which?: SQL,
): [Statement, ...Statement[]] {
  const matches = and(eq(models.projectId, projectId), which);
  return [
    db.insert(deletions).select(sql`select project_id, uid from ${models} where ${matches}`),
    db.delete(models).where(matches),
    countProjectChange(db, projectId),
  ];
}

/** Sweeps the deleted models of one project, or of any, until the request has made `trips` in all. */
export async function sweep(cluster: Cluster, trips: number, project?: string): Promise<void> {
  const db = cluster.main;
  const which = project === undefined ? undefined : eq(deletions.projectId, project);
  for (const deletion of await db.select().from(deletions).where(which).limit(trips)) {
    // Once every database knows of the deletion, no request that began earlier can add a row.
    await publishChanges(cluster, deletion.projectId);
    const deletes = SWEEPS.map((each) => each(deletion));
    if (!(await deleteEverywhere(cluster, deletes, trips))) return;
    const { projectId, modelUid } = deletion;
    await db
      .delete(deletions)
      .where(and(eq(deletions.projectId, projectId), eq(deletions.modelUid, modelUid)));
  }
}
