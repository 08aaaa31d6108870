// Erasing users. All that stays is a hash, a random tag by which earlier tokens and queued answers are
// refused, and the day's count against their allowance. That goes too in time.

import { eq } from "drizzle-orm";
import { DAY } from "../../limits.ts";
import { explainRefusal, type Guard, guardWrite, readGuarded } from "../guard.ts";
import { models } from "../schema.ts";
import { hashUser, type Scope, type TokenClaims } from "../scope.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { confirmPlacement, locate, readPlacement } from "../shards/placement.ts";
import { type Query, statement } from "../statement.ts";
import { randomTag } from "../tags.ts";
import { spentToday, today } from "../tenants/usage.ts";
import { forgetUser } from "./snapshot.ts";

const ROWS_PER_EXPIRY = 10_000;
/** Far past the life of a token, for the sake of answers that a device has kept while offline. */
const KEPT_MILLISECONDS = 30 * DAY;

const selectTag = statement<Guard, { tag: string }>(
  "select tag from erasures where shard_key = :shardKey and user_hash = :userHash",
);

/** For a token that is issued now. */
export async function readClaims(scope: Scope): Promise<TokenClaims> {
  const { uid } = scope.stored;
  const userHash = hashUser(uid, scope.userId);
  const [row] = await readGuarded(scope, selectTag({ ...scope.guard, userHash }));
  return { uid, userHash, erasure: row?.tag ?? null };
}

/** `hashes` is an object from each model's uid to the user's hash in it. */
const ERASE = [
  `insert or replace into erasures (shard_key, user_hash, tag, erased_at, spent_day, spent)
   select :shardKey, owned.value, :tag, :now, :day, ${spentToday("owned.key", "owned.value")}
   from json_each(:hashes) owned`,
  "delete from answers where model_uid in (select key from json_each(:hashes)) and user_id = :user",
  "delete from users where model_uid in (select key from json_each(:hashes)) and id = :user",
].map((text) => statement<Record<string, string | number | null>>(text));

/** `checks` run after the guard, and may refuse the batch too. */
export async function eraseUser(
  { home, former, guard, userId }: Pick<Scope, "home" | "former" | "userId"> & { guard: Guard },
  uids: readonly string[],
  checks: readonly Query<never>[] = [],
): Promise<void> {
  const hashes = JSON.stringify(
    Object.fromEntries(uids.map((uid) => [uid, hashUser(uid, userId)])),
  );
  const params = {
    ...guard,
    hashes,
    user: userId,
    tag: randomTag(),
    now: Date.now(),
    day: today(),
  };
  await home
    .batch([guardWrite(guard), ...checks, ...ERASE.map((each) => each(params))])
    .catch(explainRefusal);
  for (const each of former) await each.batch(ERASE.slice(1).map((erase) => erase(params)));
  for (const uid of uids) forgetUser(uid, userId);
}

/** A user across a project whose key has just been checked. */
async function findAcrossProject(cluster: Cluster, project: string, userId: string) {
  const owned = await cluster.main
    .select({ id: models.id, uid: models.uid })
    .from(models)
    .where(eq(models.projectId, project))
    .orderBy(models.id);
  const placement = await confirmPlacement(cluster, await readPlacement(cluster));
  const { home, former, params } = locate(cluster, placement, userId);
  const unchecked = {
    projectChanges: null,
    uid: null,
    modelChanges: null,
    userHash: null,
    erasure: null,
    queuedAt: null,
  };
  return { userId, home, former, guard: { ...unchecked, ...params, project }, models: owned };
}

const selectPresence = statement<
  { models: string; user: string },
  { model: string; version: number; answers: number }
>(
  `select owned.value ->> 'id' model, version, answer_count answers from json_each(:models) owned
   cross join users on model_uid = owned.value ->> 'uid' and users.id = :user`,
);

/** The models in which the user has a log. */
export async function readPresence(cluster: Cluster, project: string, userId: string) {
  const user = await findAcrossProject(cluster, project, userId);
  return readGuarded(user, selectPresence({ models: JSON.stringify(user.models), user: userId }));
}

export async function eraseAcrossProject(
  cluster: Cluster,
  project: string,
  userId: string,
): Promise<void> {
  const user = await findAcrossProject(cluster, project, userId);
  await eraseUser(
    user,
    user.models.map(({ uid }) => uid),
  );
}

const deleteExpired = statement<{ before: number }>(
  `delete from erasures where (shard_key, user_hash) in (
     select shard_key, user_hash from erasures where erased_at < :before limit ${ROWS_PER_EXPIRY})`,
);

export async function expireErasures(cluster: Cluster, now: number): Promise<void> {
  await queryEverywhere(cluster, deleteExpired({ before: now - KEPT_MILLISECONDS }));
}
