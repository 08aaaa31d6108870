// How a query learns that an isolate's memory is out of date: a change to a project or a model raises
// a count in the same batch, and guard.ts compares it with the count that the isolate remembers.
// A count rises to the time, so that after a restore it cannot reach a remembered value again.
import { type SQL, sql } from "drizzle-orm";
import type { Database, Statement } from "../database.ts";
import { changeCounts, models } from "../schema.ts";

const RAISE = {
  target: [changeCounts.projectId, changeCounts.modelUid],
  set: { count: sql`max(count + 1, excluded.count)` },
};

/** For a change to the project's settings, for a key that comes or goes, and a model that goes. */
export function countProjectChange(db: Database, projectId: string): Statement {
  return db
    .insert(changeCounts)
    .values({ projectId, modelUid: "", count: Date.now() })
    .onConflictDoUpdate(RAISE);
}

/** For a change to the model's definition, items, layouts or population. */
export function countModelChange(db: Database, uid: string | SQL) {
  return db
    .insert(changeCounts)
    .select(sql`select project_id, uid, ${Date.now()} from ${models} where uid = ${uid}`)
    .onConflictDoUpdate(RAISE);
}
