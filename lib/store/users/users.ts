// Looking at users: listing them, and reading their logs.
import { Buffer } from "node:buffer";
import { noAnswer } from "../../answers/identify.ts";
import { readGuarded } from "../guard.ts";
import { PAGE_BYTES, type Page, type PageRequest, toPage } from "../pages.ts";
import type { Scope } from "../scope.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { IS_SERVED } from "../shards/placement.ts";
import { statement } from "../statement.ts";
import type { Entry } from "./entries.ts";

export interface UserSummary {
  readonly id: string;
  readonly version: number;
  readonly answers: number;
}

export interface LoggedEntry extends Entry {
  readonly version: number;
}

const selectUsers = statement<{ uid: string; cursor: string; limit: number }, UserSummary>(
  `select id, version, answer_count answers from users
   where model_uid = :uid and id > :cursor and ${IS_SERVED} order by id limit :limit`,
);

export async function listUsers(
  cluster: Cluster,
  uid: string,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<UserSummary>> {
  const listed = await queryEverywhere(cluster, selectUsers({ uid, cursor, limit: limit + 1 }));
  const found = new Map(listed.map(({ row }) => [row.id, row]));
  // SQLite orders text by its UTF-8, which differs from JavaScript's order past U+FFFF.
  const rows = [...found.values()].sort((left, right) =>
    Buffer.compare(Buffer.from(left.id), Buffer.from(right.id)),
  );
  return toPage(rows, limit, ({ id }) => id);
}

const selectUser = statement<Scope["guard"], UserSummary>(
  "select id, version, answer_count answers from users where model_uid = :uid and id = :user",
);

export async function readUser(scope: Scope): Promise<UserSummary> {
  const [row] = await readGuarded(scope, selectUser(scope.guard));
  return row ?? { id: scope.userId, version: 0, answers: 0 };
}

const ENTRY = "user_id userId, id, fingerprint, created_at createdAt, version";

/** The last row may be past the page's bytes. It comes without its body, to show that there is more. */
const selectEntries = statement<
  Scope["guard"] & { cursor: number; limit: number; withUndone: number },
  LoggedEntry & { fits: number }
>(
  `select ${ENTRY}, fits, iif(fits, (select body from answers
       where model_uid = :uid and user_id = :user and version = page.version), null) body
   from (select *, total(bytes) over (order by version) - bytes < ${PAGE_BYTES} fits from (
     select user_id, id, fingerprint, created_at, version, coalesce(octet_length(body), 0) bytes
     from answers where model_uid = :uid and user_id = :user and version > :cursor
       and (:withUndone or body is not null)
     order by version limit :limit)) page`,
);

/** Oldest first. A page of large answers holds fewer than `limit`. */
export async function listEntries(
  scope: Scope,
  { limit, cursor = 0 }: PageRequest<number>,
  which: "standing" | "all",
): Promise<Page<LoggedEntry>> {
  const page = { cursor, limit: limit + 1, withUndone: Number(which === "all") };
  const rows = await readGuarded(scope, selectEntries({ ...scope.guard, ...page }));
  const fitting = rows.filter(({ fits }) => fits).length;
  return toPage(rows, Math.min(limit, fitting), ({ version }) => String(version));
}

const selectEntry = statement<Scope["guard"] & { id: string }, LoggedEntry>(
  `select ${ENTRY}, body from answers
   where model_uid = :uid and user_id = :user and id = :id and body is not null`,
);

export async function readEntry(scope: Scope, id: string): Promise<LoggedEntry> {
  const [row] = await readGuarded(scope, selectEntry({ ...scope.guard, id }));
  if (!row) throw noAnswer(id);
  return row;
}
