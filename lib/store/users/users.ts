// Looking at users: listing them, and reading their logs.
import { noAnswer } from "../../answers/identify.ts";
import type { Answer } from "../../answers/index.ts";
import { compareIds } from "../../model/catalog.ts";
import { readGuarded } from "../guard.ts";
import { IS_AFTER, type Page, type PageRequest, paged, toPage } from "../pages.ts";
import type { Scope } from "../scope.ts";
import type { Cluster } from "../shards/cluster.ts";
import { type Listing, pageEverywhere } from "../shards/everywhere.ts";
import { IS_SERVED } from "../shards/placement.ts";
import type { Entry } from "./entries.ts";

export interface UserSummary {
  readonly id: string;
  readonly version: number;
  readonly answers: number;
}

export const USER_COLUMNS = "id, version, answer_count answers";

const USERS: Listing<UserSummary> = {
  text: paged({
    table: "users",
    columns: USER_COLUMNS,
    key: "model_uid, id",
    where: `model_uid = :uid and ${IS_AFTER} and ${IS_SERVED}`,
  }),
  cursorOf: ({ id }) => id,
  compare: (left, right) => compareIds(left.id, right.id),
};

export function listUsers(cluster: Cluster, uid: string, page: PageRequest) {
  return pageEverywhere(cluster, USERS, { ...page, uid });
}

export async function readUser(scope: Scope): Promise<UserSummary> {
  const text = `select ${USER_COLUMNS} from users where model_uid = :uid and id = :user`;
  const [row] = await readGuarded<UserSummary>(scope, text);
  return row ?? { id: scope.userId, version: 0, answers: 0 };
}

export type LoggedEntry = Entry & { readonly version: number };

const ENTRY_COLUMNS = "user_id userId, id, fingerprint, created_at createdAt, version, body";

function entriesWhere(where: string): string {
  const [key, bytes] = ["model_uid, user_id, version", "coalesce(octet_length(body), 0)"];
  return paged({ table: "answers", columns: ENTRY_COLUMNS, key, bytes, where });
}

const IS_OWN = "model_uid = :uid and user_id = :user";
const OWN_ENTRIES = entriesWhere(
  `${IS_OWN} and version > coalesce(:cursor, 0) and (:which = 'all' or body is not null)`,
);

/** Oldest first. A page of large answers holds fewer than `limit`. */
export async function listEntries(
  scope: Scope,
  page: PageRequest<number>,
  which: "standing" | "all",
): Promise<Page<LoggedEntry>> {
  const rows = await readGuarded<LoggedEntry>(scope, OWN_ENTRIES, { ...page, which });
  return toPage(rows, ({ version }) => String(version));
}

export async function readEntry(scope: Scope, id: string): Promise<LoggedEntry> {
  const text = `select ${ENTRY_COLUMNS} from answers where ${IS_OWN} and id = :id and body is not null`;
  const [row] = await readGuarded<LoggedEntry>(scope, text, { id });
  if (!row) throw noAnswer(id);
  return row;
}

const ALL_ENTRIES: Listing<LoggedEntry> = {
  text: entriesWhere(`model_uid = :uid and (user_id, version) > (:user, :version) and body is not null
    and exists (select 1 from users where model_uid = :uid and id = user_id and ${IS_SERVED})`),
  cursorOf: ({ userId, version }) => `${version}:${userId}`,
  compare: (left, right) => compareIds(left.userId, right.userId) || left.version - right.version,
};

/** The answers that stand, by user and then oldest first. `overhead` is what a reply may add to one. */
export function listAllAnswers(
  cluster: Cluster,
  after: { uid: string; user: string; version: number; limit: number },
  overhead: (user: string, answer: Answer) => number,
): Promise<Page<LoggedEntry>> {
  const bytesOf = ({ userId, body }: LoggedEntry): number =>
    Math.max(userId.length + String(body).length, overhead(userId, JSON.parse(String(body))));
  return pageEverywhere(cluster, { ...ALL_ENTRIES, bytesOf }, after);
}
