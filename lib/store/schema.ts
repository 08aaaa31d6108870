// Every table is WITHOUT ROWID, which halves the rows that D1 bills for an insert. drizzle-kit
// cannot say so: add it to each CREATE TABLE that it generates (a test checks this). There are no
// foreign keys, because a migration that rebuilds a table on D1 can fire their cascades.

import {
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
});

export const keys = sqliteTable("keys", {
  /** SHA-256. Keys are long and random, so a slow hash would add nothing. */
  hash: text("hash").primaryKey(),
  projectId: text("project_id").notNull(),
});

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

/** Population priors. A row never changes, because users are pinned to it. */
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
  },
  (table) => [
    primaryKey({ columns: [table.modelUid, table.id] }),
    // Epochs are random, so the first few in this order are a fair sample of any number of users.
    index("users_by_epoch").on(table.modelUid, table.epoch),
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
