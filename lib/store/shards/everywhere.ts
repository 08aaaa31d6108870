// Work that reaches every database that may hold users.
import { eq } from "drizzle-orm";
import type { Connection } from "../connection.ts";
import { changeCounts } from "../schema.ts";
import { type Query, statement } from "../statement.ts";
import type { Cluster } from "./cluster.ts";
import { readPlacement } from "./placement.ts";

async function userDatabases(cluster: Cluster): Promise<Connection[]> {
  return cluster.first((await readPlacement(cluster)).to);
}

/** Buckets only move to later databases, so taking them in turn meets every user at least once. */
export async function queryEverywhere<Row>(
  cluster: Cluster,
  query: Query<Row>,
): Promise<{ row: Row; home: Connection }[]> {
  const found: { row: Row; home: Connection }[][] = [];
  for (const home of await userDatabases(cluster)) {
    const [rows] = await home.run([], query);
    found.push(rows.map((row) => ({ row, home })));
  }
  return found.flat();
}

/** Repeats `deletes` while they find rows, until the request has made `trips`. True if none is left. */
export async function deleteEverywhere(
  cluster: Cluster,
  deletes: readonly Query<never>[],
  trips: number,
): Promise<boolean> {
  const before = await readPlacement(cluster);
  for (const database of cluster.first(before.to)) {
    for (let more = true; more; ) {
      if (cluster.cost.trips >= trips) return false;
      more = (await database.batch(deletes)).some(({ meta }) => meta.changes > 0);
    }
  }
  // A bucket that was on the move may have carried rows past the deletes.
  return (await readPlacement(cluster)).to === before.from;
}

const copyCounts = statement<{ project: string; rows: string }>(
  `insert into change_counts (project_id, model_uid, count)
   select :project, value ->> 0, value ->> 1 from json_each(:rows) where true
   on conflict do update set count = excluded.count where excluded.count > count`,
);

/** Copies a project's change counts to the other databases. A change is acknowledged only after this. */
export async function publishChanges(cluster: Cluster, project: string): Promise<void> {
  if (cluster.size === 1) return;
  const [, ...others] = await userDatabases(cluster);
  const found = await cluster.main
    .select()
    .from(changeCounts)
    .where(eq(changeCounts.projectId, project));
  const rows = JSON.stringify(found.map(({ modelUid, count }) => [modelUid, count]));
  await Promise.all(others.map((other) => other.batch([copyCounts({ project, rows })])));
}
