// The statements that add entries to logs, and that undo them. They take any users of one database.

import { LIMITS } from "../../limits.ts";
import { type Guard, writeRefusals } from "../guard.ts";
import { jsonChunks, type Query, queries } from "../query.ts";
import { refusing } from "../refusals.ts";
import type { Scope } from "../scope.ts";
import { shardKeyOf, shardState } from "../shards/placement.ts";
import { MONTH_SO_FAR, spentToday } from "../tenants/usage.ts";
import { IS_AS_KNOWN } from "./history.ts";

export interface EntryKey {
  readonly userId: string;
  readonly id: string;
  /** A hash of the answer as it was sent, which tells a retry from a clash of ids. */
  readonly fingerprint: string;
}

export interface Entry extends EntryKey {
  readonly createdAt: number;
  /** The answer as JSON, or null for one that was undone. */
  readonly body: string | null;
}

const IS_STORED =
  "answers.model_uid = :uid and user_id = sent.value ->> 0 and answers.id = sent.value ->> 1";

function versionOf(user: string): string {
  return `coalesce((select version from users where model_uid = :uid and id = ${user}), 0)`;
}

const SURVEY = `from (select count(*) - count(fingerprint) fresh,
    max(fingerprint != sent.value ->> 2) clash,
    max(iif(fingerprint is null, ${versionOf("sent.value ->> 0")}, 0)) longest,
    min(${shardState("sent.value ->> 3")}) held
  from json_each(:keys) sent left join answers on ${IS_STORED})`;

const REFUSALS = `${writeRefusals("held")} when clash then 'clash'`;

/** A retry adds nothing, so it passes even at the cap. */
const BILL = [
  refusing(
    `${REFUSALS} when longest >= ${LIMITS.userVersions} then 'full'
     when :allowance is not null and fresh > 0 and fresh + ${MONTH_SO_FAR} > :allowance then 'capped'
     when :spentDay is not null and fresh > 0
       and fresh + ${spentToday(":uid", ":userHash")} > :dailyAllowance then 'spent'`,
    SURVEY,
  ),
  `insert into usage (project_id, day, price, answers)
   select :project, :day, :price, count(*) from json_each(:keys) sent
   where not exists (select 1 from answers where ${IS_STORED}) having count(*) > 0
   on conflict do update set answers = answers + excluded.answers`,
];
const GUARD = [refusing(REFUSALS, SURVEY)];

/** D1 bills by the row, so the day's count and a guessed state go in the one write of the user's. */
const APPEND = [
  `insert into answers (model_uid, user_id, id, created_at, fingerprint, body, version)
   select :uid, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4,
     ${versionOf("sent.value ->> 0")} + row_number() over (partition by value ->> 0 order by key)
   from json_each(:entries) sent where not exists (select 1 from answers where ${IS_STORED})`,
  `insert into users (model_uid, id, shard_key, epoch, version, answer_count, spent_day, spent, cache_key, cache)
   select :uid, user_id, owner.value, hex(randomblob(12)), max(version), count(body), :spentDay, count(:spentDay),
     iif(:knownMark is null and max(version) = :guessVersion, :guessKey, null), :guessCache
   from json_each(:shardKeys) owner cross join answers
   where model_uid = :uid and user_id = owner.key and version > ${versionOf("owner.key")}
   group by user_id
   on conflict do update set version = excluded.version, answer_count = answer_count + excluded.answer_count,
     spent_day = coalesce(:spentDay, spent_day), spent = iif(spent_day != :spentDay, 0, spent) + excluded.spent,
     cache_key = iif(excluded.version = :guessVersion and ${IS_AS_KNOWN}, :guessKey, null), cache = :guessCache`,
];

function keyJson({ userId, id, fingerprint }: EntryKey): string {
  return JSON.stringify([userId, id, fingerprint, shardKeyOf(userId)]);
}

function entryJson({ userId, id, createdAt, fingerprint, body }: Entry): string {
  return `${JSON.stringify([userId, id, createdAt, fingerprint]).slice(0, -1)},${body}]`;
}

/**
 * For each chunk, the statements that store the entries that are new and, with `billing`, bill them.
 * They undo their batch if the guard fails or an id is taken by another answer.
 */
export function* appending(
  guard: Guard,
  entries: Iterable<Entry>,
  billing?: object,
): Generator<Query[]> {
  for (const { rows, json } of jsonChunks(entries, entryJson)) {
    const owners = [...new Set(rows.map(({ userId }) => userId))];
    const shardKeys = JSON.stringify(Object.fromEntries(owners.map((id) => [id, shardKeyOf(id)])));
    const sent = { keys: `[${rows.map(keyJson)}]`, entries: json, shardKeys };
    yield queries([...(billing ? BILL : GUARD), ...APPEND], { ...guard, ...billing, ...sent });
  }
}

const SELECT_STORED = `select sent.key place, fingerprint = sent.value ->> 2 same
  from json_each(:keys) sent cross join answers on ${IS_STORED}`;

/** For each key whose id the log has seen, undone or not: whether that was the same answer. */
export async function findStored<Key extends EntryKey>(
  { home, guard: { uid } }: Scope,
  keys: Iterable<Key>,
): Promise<Map<Key, boolean>> {
  const stored = new Map<Key, boolean>();
  for (const { rows, json } of jsonChunks(keys, keyJson)) {
    const found = await home.run<Record<string, number>>(SELECT_STORED, { uid, keys: json });
    for (const { place, same } of found) stored.set(rows[place], same === 1);
  }
  return stored;
}

const STANDING = `answers indexed by answers_by_id where model_uid = :uid and user_id = :user
  and id in (select value from json_each(:ids)) and body is not null`;

/** Undoing one of `:ids` again changes nothing. These need a guard before them. */
export const UNDO = [
  `update users set version = version + undone, answer_count = answer_count - undone
   from (select count(*) undone from ${STANDING})
   where model_uid = :uid and id = :user and undone > 0`,
  `update answers set body = null where model_uid = :uid and user_id = :user
   and version in (select version from ${STANDING})`,
];
