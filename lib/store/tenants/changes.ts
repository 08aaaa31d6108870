// How a user's database learns that an isolate's memory is out of date. A change to a project or a
// model raises its stamp in the same batch, and the stamps are then copied to the other databases.
import { eq, type SQL, sql } from "drizzle-orm";
import type { Database, Statement } from "../database.ts";
import { models, stamps } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { userDatabases } from "../shards/placement.ts";
import { statement } from "../statement.ts";
import { randomTag } from "../tags.ts";

const RAISE = {
  target: [stamps.projectId, stamps.modelUid],
  set: { count: sql`count + 1` },
};

/** For a change to the project's settings, and for a key or a model that is taken away. */
export function countProjectChange(db: Database, projectId: string): Statement {
  return db.insert(stamps).values({ projectId, modelUid: "", count: 1 }).onConflictDoUpdate(RAISE);
}

/** For a change to the model's revision or to its population prior. */
export function countModelChange(db: Database, uid: string | SQL): Statement {
  return db
    .insert(stamps)
    .select(sql`select project_id, uid, 1 from ${models} where uid = ${uid}`)
    .onConflictDoUpdate(RAISE);
}

/** For a change to its items or layouts, after which no cached weights or catalog may be used. */
export function reviseModel(db: Database, uid: string): Statement[] {
  return [
    db.update(models).set({ revision: randomTag() }).where(eq(models.uid, uid)),
    countModelChange(db, uid),
  ];
}

const copyStamps = statement<{ project: string; rows: string }>(
  `insert into stamps (project_id, model_uid, count)
   select :project, value ->> 0, value ->> 1 from json_each(:rows) where true
   on conflict do update set count = excluded.count where excluded.count > count`,
);

/** A change is acknowledged only after this. With one database there is nothing to do. */
export async function publishChanges(cluster: Cluster, project: string): Promise<void> {
  if (cluster.size === 1) return;
  const [, ...others] = await userDatabases(cluster);
  const found = await cluster.main.select().from(stamps).where(eq(stamps.projectId, project));
  const rows = JSON.stringify(found.map(({ modelUid, count }) => [modelUid, count]));
  await Promise.all(others.map((other) => other.batch([copyStamps({ project, rows })])));
}
