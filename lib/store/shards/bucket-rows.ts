// The rows that belong to a bucket: copying them to another database, and purging the originals.
import type { Connection } from "../connection.ts";
import { PAGE_BYTES } from "../pages.ts";
import { jsonChunks, query } from "../query.ts";
import { BUCKET_STATES } from "./schema.ts";

const ROWS_PER_COPY = 2000;
const ROWS_PER_PURGE = 5000;

/** How far a copy has come: the table, and the key of the last row of it. */
const START = { table: 0, model_uid: "", user_id: "", version: 0, user_hash: "" };

/** A caller that was overtaken finds the bucket live, and so cannot bring an erased user back. */
const IS_INCOMING = `bucket = :bucket and state = ${BUCKET_STATES.incoming}`;

/** `read` must give the `columns` in their order. */
function copier(table: string, columns: string, read: string) {
  const values = columns.split(",").map((_, index) => `value ->> ${index}`);
  const write = `insert or ignore into ${table} (${columns}) select ${values} from json_each(:rows)
    where exists (select 1 from buckets where ${IS_INCOMING})`;
  return { read, write };
}

const ANSWER_COLUMNS = "model_uid, user_id, version, id, fingerprint, created_at, body";

/** Cached weights stay behind, since a reader solves again. */
const COPIERS = [
  copier(
    "users",
    "model_uid, id, shard_key, epoch, version, answer_count, spent_day, spent",
    `select model_uid, id user_id, shard_key, epoch, version, answer_count, spent_day, spent from users
     where shard_key = :bucket and (model_uid, id) > (:model_uid, :user_id)
     order by model_uid, id limit ${ROWS_PER_COPY}`,
  ),
  copier(
    "answers",
    ANSWER_COLUMNS,
    `select ${ANSWER_COLUMNS.replaceAll(/\w+/g, "answers.$&")} from (
       select *, total(bytes) over (order by model_uid, user_id, version) - bytes passed from (
         select answers.model_uid, user_id, answers.version, coalesce(octet_length(body), 0) bytes
         from users cross join answers on answers.model_uid = users.model_uid and user_id = users.id
           and answers.version > iif((users.model_uid, users.id) = (:model_uid, :user_id), :version, 0)
         where shard_key = :bucket and (users.model_uid, users.id) >= (:model_uid, :user_id)
         order by users.model_uid, users.id, answers.version limit ${ROWS_PER_COPY}))
     cross join answers using (model_uid, user_id, version) where passed < ${PAGE_BYTES}
     order by 1, 2, 3`,
  ),
  copier(
    "erasures",
    "shard_key, user_hash, tag, erased_at, spent_day, spent",
    `select shard_key, user_hash, tag, erased_at, spent_day, spent from erasures
     where shard_key = :bucket and user_hash > :user_hash order by user_hash limit ${ROWS_PER_COPY}`,
  ),
];

/** Copies the page after `copied` from a frozen bucket. Gives the new progress, or null at the end. */
export async function copyPage(
  source: Connection,
  target: Connection,
  bucket: number,
  copied: string | null,
): Promise<string | null> {
  let progress: typeof START = copied === null ? START : JSON.parse(copied);
  for (; progress.table < COPIERS.length; progress = { ...START, table: progress.table + 1 }) {
    const { read, write } = COPIERS[progress.table];
    const rows = await source.run<object>(read, { ...progress, bucket });
    if (rows.length === 0) continue;
    const next = JSON.stringify({ ...progress, ...rows.at(-1) }, Object.keys(progress));
    const chunks = jsonChunks(rows, (row) => JSON.stringify(Object.values(row)));
    await target.batch([
      ...Array.from(chunks, ({ json }) => query(write, { bucket, rows: json })),
      query(`update buckets set copied = :next where ${IS_INCOMING}`, { bucket, next }),
    ]);
    return next;
  }
  return null;
}

const FIRST_USERS = `(select model_uid, id from users where shard_key = :bucket
  order by model_uid, id limit ${ROWS_PER_PURGE})`;

/** Deletes some rows of a bucket that is gone. Answers are found through their user, who goes last. */
export const PURGE = [
  `delete from answers where (model_uid, user_id, version) in (
     select answers.model_uid, user_id, version from ${FIRST_USERS} owner
     cross join answers on answers.model_uid = owner.model_uid and user_id = owner.id
     limit ${ROWS_PER_PURGE})`,
  `delete from users where (model_uid, id) in ${FIRST_USERS} and not exists (
     select 1 from answers where model_uid = users.model_uid and user_id = users.id)`,
  `delete from erasures where shard_key = :bucket and user_hash in (
     select user_hash from erasures where shard_key = :bucket limit ${ROWS_PER_PURGE})`,
];
