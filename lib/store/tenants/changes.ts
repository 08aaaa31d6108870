// How a query learns that an isolate's memory is out of date: a change to a project or a model raises
// a count in the same batch, and guard.ts compares it with the count that the isolate remembers.
import { type SQL, sql } from "drizzle-orm";
import type { Database, Statement } from "../database.ts";
import { changeCounts, models } from "../schema.ts";

const RAISE = {
  target: [changeCounts.projectId, changeCounts.modelUid],
  set: { count: sql`count + 1` },
};

/** For a change to the project's settings, and for a key or a model that is taken away. */
export function countProjectChange(db: Database, projectId: string): Statement {
  return db
    .insert(changeCounts)
    .values({ projectId, modelUid: "", count: 1 })
    .onConflictDoUpdate(RAISE);
}

/** For a change to the model's definition, items, layouts or population. */
export function countModelChange(db: Database, uid: string | SQL) {
  return db
    .insert(changeCounts)
    .select(sql`select project_id, uid, 1 from ${models} where uid = ${uid}`)
    .onConflictDoUpdate(RAISE);
}
