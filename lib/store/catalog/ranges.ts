import { and, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { ObservedRanges } from "../../model/ranges.ts";
import type { Database, Statement } from "../database.ts";
import { models, ranges } from "../schema.ts";

export function selectRanges(db: Database, whichModel: SQL | undefined) {
  const uid = db.select({ uid: models.uid }).from(models).where(whichModel);
  return db.select().from(ranges).where(inArray(ranges.modelUid, uid));
}

export function toObserved(rows: readonly (typeof ranges.$inferSelect)[]): ObservedRanges {
  return Object.fromEntries(rows.map(({ attribute, low, high }) => [attribute, [low, high]]));
}

/** Merges in SQL, so that uploads running side by side lose none of each other's extremes. */
export function widenStored(
  db: Database,
  uid: string,
  observed: ObservedRanges,
  condition?: SQL,
): Statement[] {
  return Object.entries(observed).map(([attribute, [low, high]]) =>
    db
      .insert(ranges)
      .select(
        sql`select ${models.uid}, ${attribute}, ${low}, ${high} from ${models} where ${and(eq(models.uid, uid), condition)}`,
      )
      .onConflictDoUpdate({
        target: [ranges.modelUid, ranges.attribute],
        set: { low: sql`min(low, excluded.low)`, high: sql`max(high, excluded.high)` },
      }),
  );
}
