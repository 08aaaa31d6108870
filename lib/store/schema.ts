// Tables of small rows are WITHOUT ROWID, which halves the rows that D1 bills for an insert.
// drizzle-kit cannot say so: add it to each CREATE TABLE that it generates (a test checks this). Tables
// of large pages keep their rowid, or else each search would read every page that it passes.
//
// There are no foreign keys, because a migration that rebuilds a table on D1 can fire their cascades.

import { sql } from "drizzle-orm";
import {
  check,
  index,
  integer,
  primaryKey,
  real,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import type { ModelDefinition } from "../model/definition.ts";
import type { Scales } from "../model/scales.ts";
import { REFUSALS } from "./refusals.ts";

export * from "./shards/schema.ts";

export const projects = sqliteTable("projects", {
  id: text("id").primaryKey(),
  name: text("name").notNull(),
  createdAt: integer("created_at").notNull(),
  /** Answers in a UTC month. Null is no cap. */
  monthlyCap: integer("monthly_cap"),
  /** Requests a second. */
  rateLimit: integer("rate_limit").notNull().default(500),
  /** Null is the deployment's price. */
  pricePer1000: real("price_per_1000"),
  deletedAt: integer("deleted_at"),
  /** Answers in a UTC day from one user's tokens. Null is no limit. */
  dailyAllowance: integer("daily_allowance").default(1000),
});

export const keys = sqliteTable(
  "keys",
  {
    /** SHA-256. Keys are long and random, so a slow hash would add nothing. */
    hash: text("hash").primaryKey(),
    projectId: text("project_id").notNull(),
    name: text("name").notNull().default("First key"),
    createdAt: integer("created_at").notNull().default(0),
    /** The row stays, so that a replay of the request that made the key cannot bring it back. */
    revokedAt: integer("revoked_at"),
  },
  (table) => [index("keys_by_project").on(table.projectId, table.revokedAt)],
);

/** Deleted models whose rows have yet to be swept. */
export const deletions = sqliteTable(
  "deletions",
  { projectId: text("project_id").notNull(), modelUid: text("model_uid").notNull() },
  (table) => [primaryKey({ columns: [table.projectId, table.modelUid] })],
);

export const models = sqliteTable(
  "models",
  {
    projectId: text("project_id").notNull(),
    id: text("id").notNull(),
    /** Owns the model's rows. A model that is made again under the same id gets a new one. */
    uid: text("uid").notNull(),
    definition: text("definition", { mode: "json" }).$type<ModelDefinition>().notNull(),
    /** The `namesDigest` of each of the last few definitions before this one. */
    formerNames: text("former_names", { mode: "json" }).$type<number[]>(),
    /** Random tags, which change with the definition, with any item and with any layout. */
    revision: text("revision").notNull(),
    itemsRevision: text("items_revision").notNull().default(""),
    layoutsRevision: text("layouts_revision").notNull().default(""),
    scales: text("scales", { mode: "json" }).$type<Scales>(),
    /** The three revisions, and the algorithm's version, that `scales` were worked out from. */
    scalesFor: text("scales_for"),
    /** A hash of the population's text. */
    populationId: text("population_id"),
    fittedAt: integer("fitted_at"),
    /** The sampled users' versions at the fit, added up, which tells the cron how much has happened since. */
    activity: integer("activity").notNull().default(0),
    /** When the cron last looked at the population. */
    checkedAt: integer("checked_at").notNull().default(0),
    itemCount: integer("item_count").notNull(),
    catalogBytes: integer("catalog_bytes").notNull(),
    /** The first and the last byte of the model's `item_pages`. */
    logStart: integer("log_start").notNull().default(0),
    logEnd: integer("log_end").notNull().default(0),
    /** The log's end at its last compaction. Null while there are items that it lacks. */
    packedTo: integer("packed_to").default(0),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.id] }),
    uniqueIndex("models_by_uid").on(table.uid),
  ],
);

export type ModelRow = typeof models.$inferSelect;

/** A model's population as JSON, in parts. */
export const populations = sqliteTable(
  "populations",
  {
    modelUid: text("model_uid").notNull(),
    part: integer("part").notNull(),
    text: text("text").notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.part] })],
);

/** A model's last evaluation and its last segments, each as JSON in parts. */
export const reports = sqliteTable(
  "reports",
  {
    modelUid: text("model_uid").notNull(),
    kind: text("kind").notNull(),
    part: integer("part").notNull(),
    text: text("text").notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.kind, table.part] })],
);

export const items = sqliteTable(
  "items",
  {
    modelUid: text("model_uid").notNull(),
    id: text("id").notNull(),
    /** The size of `id` and `meta`, which an isolate holds as text. */
    bytes: integer("bytes").notNull(),
    values: text("item_values").notNull(),
    meta: text("meta"),
    /** The log's end after the item was last written. */
    writtenAt: integer("written_at").notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.id] })],
);

/** See catalog/item-log.ts. It can always be built again from `items`. */
export const itemPages = sqliteTable(
  "item_pages",
  {
    modelUid: text("model_uid").notNull(),
    endsAt: integer("ends_at").notNull(),
    /** Of the upload that wrote it. */
    tag: text("tag").notNull(),
    entries: integer("entries").notNull(),
    page: text("page").notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.endsAt] })],
);

/** The parts of uploads that have yet to take effect. */
export const stagedPages = sqliteTable(
  "staged_pages",
  {
    modelUid: text("model_uid").notNull(),
    upload: text("upload").notNull(),
    part: integer("part").notNull(),
    createdAt: integer("created_at").notNull(),
    entries: integer("entries").notNull(),
    items: text("items"),
    page: text("page").notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.upload, table.part] })],
);

export const layouts = sqliteTable(
  "layouts",
  {
    modelUid: text("model_uid").notNull(),
    id: text("id").notNull(),
    definition: text("definition").notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.id] })],
);

/** How many answers a user's tokens sent, on the last UTC day that they sent any. */
const spending = { spentDay: text("spent_day"), spent: integer("spent").notNull().default(0) };

export const users = sqliteTable(
  "users",
  {
    modelUid: text("model_uid").notNull(),
    id: text("id").notNull(),
    /** Random, so that nothing cached for an erased user fits one who returns under the same id. */
    epoch: text("epoch").notNull(),
    /** Raised by every answer and every undo. */
    version: integer("version").notNull(),
    answerCount: integer("answer_count").notNull(),
    cacheKey: text("cache_key"),
    cache: text("cache"),
    /** Decides which database the row is in. */
    shardKey: integer("shard_key").notNull().default(0),
    ...spending,
  },
  (table) => [
    primaryKey({ columns: [table.modelUid, table.id] }),
    // Epochs are random, so the first few in this order are a fair sample of any number of users.
    index("users_by_epoch").on(table.modelUid, table.epoch),
    // Unique, so that SQLite knows that it need not sort the answers that it moves.
    uniqueIndex("users_by_shard").on(table.shardKey, table.modelUid, table.id),
  ],
);

export const answers = sqliteTable(
  "answers",
  {
    modelUid: text("model_uid").notNull(),
    userId: text("user_id").notNull(),
    /** The user's version that this answer brought about. */
    version: integer("version").notNull(),
    id: text("id").notNull(),
    /** A hash of the answer as it was sent, which tells a retry from a clash of ids. */
    fingerprint: text("fingerprint").notNull(),
    createdAt: integer("created_at").notNull(),
    /** Null once undone. The row stays, so that a late retry cannot bring the answer back. */
    body: text("body"),
  },
  (table) => [
    primaryKey({ columns: [table.modelUid, table.userId, table.version] }),
    uniqueIndex("answers_by_id").on(table.modelUid, table.userId, table.id),
  ],
);

export const erasures = sqliteTable(
  "erasures",
  {
    shardKey: integer("shard_key").notNull(),
    /** A hash of the model's uid and the user's id. */
    userHash: text("user_hash").notNull(),
    /** Random. A token that was issued under another tag, or none, is refused. */
    tag: text("tag").notNull(),
    erasedAt: integer("erased_at").notNull(),
    ...spending,
  },
  (table) => [
    primaryKey({ columns: [table.shardKey, table.userHash] }),
    index("erasures_by_age").on(table.erasedAt),
  ],
);

export const usage = sqliteTable(
  "usage",
  {
    projectId: text("project_id").notNull(),
    day: text("day").notNull(),
    price: real("price").notNull(),
    answers: integer("answers").notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.day, table.price] })],
);

/** See guard.ts. */
export const changeCounts = sqliteTable(
  "change_counts",
  {
    projectId: text("project_id").notNull(),
    /** Empty for the project's own count. */
    modelUid: text("model_uid").notNull(),
    count: integer("count").notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.modelUid] })],
);

/** Always empty. See refusals.ts. */
export const refusals = sqliteTable("refusals", { reason: text("reason").primaryKey() }, () =>
  Object.keys(REFUSALS).map((reason) => check(reason, sql.raw(`reason != '${reason}'`))),
);
