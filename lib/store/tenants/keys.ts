import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import { LIMITS } from "../../limits.ts";
import { Problem, quote } from "../../problem.ts";
import { type Database, type Statement, transact } from "../database.ts";
import { keys, projects } from "../schema.ts";
import { columnsOf, statement } from "../statement.ts";
import { countProjectChange } from "./changes.ts";
import type { Project } from "./projects.ts";

export interface Key {
  readonly id: string;
  readonly name: string;
  readonly createdAt: number;
}

export interface KeyOwner extends Project {
  readonly revokedAt: number | null;
  readonly projectChanges: number;
}

/** The start of the hash, which a key's holder can work out. */
const keyId = sql<string>`'k_' || substr(${keys.hash}, 1, 16)`;
const summary = { id: keyId.as("id"), name: keys.name, createdAt: keys.createdAt };

function isLive(projectId: string): SQL | undefined {
  return and(eq(keys.projectId, projectId), isNull(keys.revokedAt));
}

export const selectKeyOwner = statement<{ keyHash: string }, KeyOwner>(
  `select ${columnsOf(projects, "projects")}, revoked_at revokedAt,
     coalesce((select count from change_counts where project_id = id and model_uid = ''), 0) projectChanges
   from keys join projects on id = project_id where hash = :keyHash`,
);

/** The project that a key opens. */
export function admit(owner: KeyOwner | undefined): KeyOwner {
  if (owner?.revokedAt === null) return owner;
  const detail = owner
    ? "The key has been revoked, and its tokens with it. Use another of the project's keys."
    : "This is not the key of any project. POST /v1/projects, with the admin key, makes one.";
  throw new Problem("unauthorized", detail);
}

/** Adds nothing to a project that is deleted or has all its keys, or if the key was ever stored. */
export function addingKey(db: Database, projectId: string, hash: string, name: string): Statement {
  return db
    .insert(keys)
    .select(
      sql`select ${hash}, id, ${name}, ${Date.now()}, null from ${projects}
        where id = ${projectId} and deleted_at is null
          and (select count(*) from ${keys} where ${isLive(projectId)}) < ${LIMITS.keys}`,
    )
    .onConflictDoNothing();
}

export function selectKey(db: Database, hash: string) {
  return db
    .select({ ...summary, revokedAt: keys.revokedAt })
    .from(keys)
    .where(eq(keys.hash, hash));
}

export function replayedTooLate(): Problem {
  const detail =
    "What this Idempotency-Key made has since been revoked or deleted. Send a new one.";
  return new Problem("conflict", detail);
}

export async function createKey(
  db: Database,
  projectId: string,
  hash: string,
  name: string,
): Promise<Key> {
  const writes = [addingKey(db, projectId, hash, name), countProjectChange(db, projectId)];
  const [[key]] = await transact(db, writes, [selectKey(db, hash)]);
  if (!key) {
    throw new Problem("too-large", `A project has at most ${LIMITS.keys} keys. Revoke one first.`);
  }
  if (key.revokedAt !== null) throw replayedTooLate();
  return key;
}

export function listKeys(db: Database, projectId: string): Promise<Key[]> {
  return db.select(summary).from(keys).where(isLive(projectId)).orderBy(keys.createdAt);
}

/** Revoking a key again changes nothing. With `keepsOne`, a project cannot lock itself out. */
export async function revokeKey(
  db: Database,
  projectId: string,
  id: string,
  keepsOne: boolean,
): Promise<void> {
  const isKey = and(eq(keys.projectId, projectId), eq(keyId, id));
  const hasAnother = sql`(select count(*) from ${keys} where ${isLive(projectId)}) > 1`;
  const revoking = db
    .update(keys)
    .set({ revokedAt: Date.now() })
    .where(and(isKey, isNull(keys.revokedAt), keepsOne ? hasAnother : undefined));
  const [[key]] = await transact(
    db,
    [revoking, countProjectChange(db, projectId)],
    [db.select({ revokedAt: keys.revokedAt }).from(keys).where(isKey)],
  );
  if (!key) throw new Problem("not-found", `The project has no key ${quote(id)}.`);
  if (key.revokedAt === null) {
    throw new Problem(
      "conflict",
      "This is the project's only key. Make another before revoking it.",
    );
  }
}
