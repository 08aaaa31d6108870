// Every database has every table. Projects, keys, models and their contents have rows only in the main one.
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One row, from the first growth on. Only the main database's counts and cursor are used. */
export const placement = sqliteTable("placement", {
  id: integer("id").primaryKey(),
  /** Which of the deployment's databases this is. */
  position: integer("position").notNull(),
  from: integer("from_count").notNull(),
  to: integer("to_count").notNull(),
  cursor: integer("cursor").notNull(),
});

/** Within one growth, a database's state for a bucket only rises. */
export const BUCKET_STATES = { incoming: 0, frozen: 1, gone: 2, live: 3 } as const;

/** The buckets that have come to this database or left it. The main database starts with all of them. */
export const buckets = sqliteTable("buckets", {
  bucket: integer("bucket").primaryKey(),
  /** The number of databases that it moved for. */
  growth: integer("growth").notNull(),
  state: integer("state").notNull(),
  /** How far an incoming bucket has been copied. */
  copied: text("copied"),
});
