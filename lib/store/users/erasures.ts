// Erasing users. All that stays is a hash, a random tag by which earlier tokens and queued answers are
// refused, and the day's count against their allowance. That goes too in time.

import { DAY } from "../../limits.ts";
import { GUARD_WRITE, readGuarded } from "../guard.ts";
import { type Query, query } from "../query.ts";
import { hashUser, type Scope, type TokenClaims } from "../scope.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { confirmPlacement, locate, readPlacement } from "../shards/placement.ts";
import { randomTag } from "../tags.ts";
import { spentToday, today } from "../tenants/usage.ts";
import { forgetUser } from "./snapshot.ts";

const ROWS_PER_EXPIRY = 10_000;
/** Far past the life of a token, for the sake of answers that a device has kept while offline. */
const KEPT_MILLISECONDS = 30 * DAY;

const SELECT_TAG = "select tag from erasures where shard_key = :shardKey and user_hash = :userHash";

/** For a token that is issued now. */
export async function readClaims(scope: Scope): Promise<TokenClaims> {
  const { uid } = scope.stored;
  const userHash = hashUser(uid, scope.userId);
  const [row] = await readGuarded<{ tag: string }>(scope, SELECT_TAG, { userHash });
  return { uid, userHash, erasure: row?.tag ?? null };
}

/** `hashes` is an object from each model's uid to the user's hash in it. */
const ERASE = [
  `insert or replace into erasures (shard_key, user_hash, tag, erased_at, spent_day, spent)
   select :shardKey, owned.value, :tag, :now, :day, ${spentToday("owned.key", "owned.value")}
   from json_each(:hashes) owned`,
  "delete from answers where model_uid in (select key from json_each(:hashes)) and user_id = :user",
  "delete from users where model_uid in (select key from json_each(:hashes)) and id = :user",
];

/** `check` runs after the guard, and may refuse the batch too. */
export async function eraseUser(
  { home, former, guard }: Pick<Scope, "home" | "former" | "guard">,
  uids: readonly string[],
  check: Query[] = [],
): Promise<void> {
  const hashes = Object.fromEntries(uids.map((uid) => [uid, hashUser(uid, guard.user)]));
  const values = { ...guard, hashes: JSON.stringify(hashes), tag: randomTag(), day: today() };
  await home.runEach(ERASE, values, [query(GUARD_WRITE, guard), ...check]);
  for (const each of former) await each.run(ERASE.slice(1), values);
  for (const uid of uids) forgetUser(uid, guard.user);
}

/** A user across a project whose key has just been checked. */
async function findAcrossProject(cluster: Cluster, project: string, user: string) {
  const text = "select id, uid from models where project_id = :project order by id";
  const models = await cluster.main.run<{ uid: string }>(text, { project });
  const placement = await confirmPlacement(cluster, await readPlacement(cluster));
  const shard = locate(cluster, placement, user);
  return { ...shard, guard: { ...shard.params, project, user }, models };
}

const SELECT_PRESENCE = `select owned.value ->> 'id' model, version, answer_count answers
  from json_each(:models) owned cross join users on model_uid = owned.value ->> 'uid' and users.id = :user`;

/** The models in which the user has a log. */
export async function readPresence(cluster: Cluster, project: string, userId: string) {
  const user = await findAcrossProject(cluster, project, userId);
  const values = { models: JSON.stringify(user.models) };
  return readGuarded<{ model: string; version: number; answers: number }>(
    user,
    SELECT_PRESENCE,
    values,
  );
}

export async function eraseAcrossProject(cluster: Cluster, project: string, userId: string) {
  const user = await findAcrossProject(cluster, project, userId);
  const uids = user.models.map(({ uid }) => uid);
  await eraseUser(user, uids);
}

const EXPIRE = `delete from erasures where (shard_key, user_hash) in (
  select shard_key, user_hash from erasures where erased_at < :before limit ${ROWS_PER_EXPIRY})`;

export async function expireErasures(cluster: Cluster, now: number): Promise<void> {
  await queryEverywhere(cluster, EXPIRE, { before: now - KEPT_MILLISECONDS });
}
