// Every table is WITHOUT ROWID, which halves the rows that D1 bills for an insert. drizzle-kit
// cannot say so: add it to each CREATE TABLE that it generates (a test checks this). There are no
// foreign keys, because a migration that rebuilds a table on D1 can fire their cascades.
//
// Every database has every table. Those down to `layouts` have rows only in the main one.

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
import type { Population } from "../learn/population/population.ts";
import type { ModelDefinition } from "../model/definition.ts";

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
    /** A random tag that changes with the definition, and with any item or layout. */
    revision: text("revision").notNull(),
    /** The population prior that a new user starts from. */
    priorId: text("prior_id"),
    /** When the cron last looked at the population. */
    checkedAt: integer("checked_at").notNull().default(0),
    itemCount: integer("item_count").notNull(),
    catalogBytes: integer("catalog_bytes").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.projectId, table.id] }),
    uniqueIndex("models_by_uid").on(table.uid),
  ],
);

export const ranges = sqliteTable(
  "ranges",
  {
    modelUid: text("model_uid").notNull(),
    attribute: text("attribute").notNull(),
    low: real("low").notNull(),
    high: real("high").notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.attribute] })],
);

/** Population priors. A `population` never changes, because users are pinned to it. */
export const priors = sqliteTable(
  "priors",
  {
    modelUid: text("model_uid").notNull(),
    id: text("id").notNull(),
    createdAt: integer("created_at").notNull(),
    /** The sampled users' versions, added up, which tells the cron how much has happened since. */
    activity: integer("activity").notNull(),
    population: text("population", { mode: "json" }).$type<Population>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.id] })],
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
  },
  (table) => [primaryKey({ columns: [table.modelUid, table.id] })],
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
    /** The model's population prior at the user's first answer. */
    priorId: text("prior_id"),
    cacheKey: text("cache_key"),
    cache: text("cache"),
    bucket: integer("bucket").notNull().default(0),
  },
  (table) => [
    primaryKey({ columns: [table.modelUid, table.id] }),
    // Epochs are random, so the first few in this order are a fair sample of any number of users.
    index("users_by_epoch").on(table.modelUid, table.epoch),
    // Unique, so that SQLite knows that it need not sort a bucket's answers.
    uniqueIndex("users_by_bucket").on(table.bucket, table.modelUid, table.id),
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
    bucket: integer("bucket").notNull(),
    /** A hash of the model's uid and the user's id. */
    subject: text("subject").notNull(),
    /** Random. A token that was issued under another tag, or none, is refused. */
    tag: text("tag").notNull(),
    erasedAt: integer("erased_at").notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.bucket, table.subject] }),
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

/** See stamps.ts. */
export const stamps = sqliteTable(
  "stamps",
  {
    projectId: text("project_id").notNull(),
    /** Empty for the project's own stamp. */
    modelUid: text("model_uid").notNull(),
    count: integer("count").notNull(),
  },
  (table) => [primaryKey({ columns: [table.projectId, table.modelUid] })],
);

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

const REFUSALS = ["outdated", "frozen", "erased", "absent", "clash", "capped", "full"] as const;
export type Refusal = (typeof REFUSALS)[number];

/** Always empty. Inserting a reason undoes the batch, with an error that names it: see guard.ts. */
export const refusals = sqliteTable("refusals", { reason: text("reason").primaryKey() }, () =>
  REFUSALS.map((reason) => check(reason, sql.raw(`reason != '${reason}'`))),
);
