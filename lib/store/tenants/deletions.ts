// A deleted model is gone at once, and its rows are then swept away in bounded steps.
import { COUNT_PROJECT_CHANGE } from "../guard.ts";
import type { Cluster } from "../shards/cluster.ts";
import { deleteEverywhere, publishChanges } from "../shards/everywhere.ts";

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

const IS_DELETED = "project_id = :project and model_uid = :uid";

const SWEEP = [
  ...OWNED.map(
    ([table, key, rows]) => `delete from ${table} where (model_uid, ${key}) in
      (select model_uid, ${key} from ${table} where model_uid = :uid limit ${rows})`,
  ),
  `delete from change_counts where ${IS_DELETED}`,
];

const GOING = "models where project_id = :project and uid = coalesce(:uid, uid)";

/** Deletes the model `:uid` or, without one, all of the project's, and notes them for `sweep`. */
export const DELETE_MODELS = [
  `insert into deletions (project_id, model_uid) select project_id, uid from ${GOING}`,
  `delete from ${GOING}`,
  COUNT_PROJECT_CHANGE,
];

const SELECT_DELETED = `select project_id project, model_uid uid from deletions
  where project_id = coalesce(:project, project_id) limit :trips`;

/** Sweeps the deleted models of one project, or of any, until the request has made `trips` in all. */
export async function sweep(cluster: Cluster, trips: number, project?: string): Promise<void> {
  const { main } = cluster;
  for (const model of await main.run<{ project: string }>(SELECT_DELETED, { project, trips })) {
    // Once every database knows of the deletion, no request that began earlier can add a row.
    await publishChanges(cluster, model.project);
    if (!(await deleteEverywhere(cluster, SWEEP, model, trips))) return;
    await main.run(`delete from deletions where ${IS_DELETED}`, model);
  }
}
