// The log that isolates build their catalogs from. Each change to `items` adds its whole items to it,
// in pages. A page's key is the count of bytes at its end, so a range of keys is a bounded read.
//
// A change is staged in as many calls as it needs, and then takes effect in one small batch.
import { LIMITS } from "../../limits.ts";
import { inGroups, jsonChunks, type Query, queries, query } from "../query.ts";
import { type Meanings, Outdated, refusing } from "../refusals.ts";
import type { ModelRow } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { randomTag } from "../tags.ts";
import { type ItemChange, packPage } from "./item-pages.ts";
import { listItems } from "./items.ts";

/** With these, a staged chunk and its page fit in D1's 2 MB a row, and a call takes a few of them. */
const CHUNK = { characters: 250_000, cells: 40_000, perCall: 8 };
/** The end of the log outlasts a compaction, for the isolates that are only just behind. */
const KEPT_BYTES = 8192;
const ABANDONED_MILLISECONDS = 60 * 60 * 1000;

type Target = Pick<ModelRow, "uid" | "definition">;

interface Chunk {
  readonly rows: readonly ItemChange[];
  /** For `items`, unless they are there already. */
  readonly json?: string;
}

/** The chunks of each call. */
export function toCalls<Change>(
  { definition }: Target,
  changes: Iterable<Change>,
  toJson: (change: Change) => string,
): Iterable<{ rows: Change[]; json: string }[]> {
  const rows = CHUNK.cells / Math.max(1, definition.attributes.length);
  return inGroups(jsonChunks(changes, toJson, CHUNK.characters, rows), CHUNK.perCall);
}

export const IS_STAGED = "staged_pages.model_uid = :uid and upload = :upload";
export const STAGED_BYTES = `(select sum(octet_length(page)) from staged_pages where ${IS_STAGED})`;

/** Adds the staged pages to the log, from the byte `start` on. */
export function appendingFrom(start: string): string {
  return `insert into item_pages (model_uid, ends_at, tag, entries, page)
    select :uid, ${start} + ends.ends_at, :upload, entries, page from (
      select part, sum(octet_length(page)) over (order by part) ends_at from staged_pages where ${IS_STAGED}
    ) ends cross join staged_pages using (part) where ${IS_STAGED}`;
}

const STAGE = `insert or ignore into staged_pages (model_uid, upload, part, created_at, entries, items, page)
  values (:uid, :upload, :parts, :now, :entries, :json, :page)`;
const REQUIRE_WHOLE = refusing(`when not exists (select 1 from models where uid = :uid)
  or (select count(*) from staged_pages where ${IS_STAGED}) != :parts then 'outdated'`);
const DISCARD = `delete from staged_pages where ${IS_STAGED}`;

/** Stages the calls' chunks, the last in one batch with `commit`. Gives the row of commit's last query. */
export async function commitChunks<Row>(
  { main }: Cluster,
  calls: AsyncIterable<Chunk[]>,
  commit: string[],
  values: { uid: string; evenIfEmpty?: true } & Record<string, unknown>,
  meanings?: Meanings,
): Promise<Row | undefined> {
  const upload = { ...values, upload: randomTag(), parts: 0 };
  let staging: Query[] = [];
  let hasSent = false;
  try {
    for await (const chunks of calls) {
      hasSent ||= staging.length > 0;
      if (staging.length > 0) await main.batch(staging);
      staging = chunks.map(({ rows, json }) => {
        upload.parts++;
        return query(STAGE, { ...upload, entries: rows.length, json, page: packPage(rows) });
      });
    }
    if (upload.parts === 0 && !values.evenIfEmpty) return undefined;
    const last = [...staging, ...queries([REQUIRE_WHOLE, ...commit, DISCARD], upload)];
    return (await main.batch(last, meanings)).at(-2)?.results[0] as Row;
  } catch (error) {
    if (hasSent) await main.run(DISCARD, upload);
    throw error;
  }
}

export const LOG_COLUMNS =
  "log_start logStart, log_end logEnd, packed_to packedTo, items_revision itemsRevision";
const LOG_START = "(select log_start from models where uid = :uid)";

const REPLACE = [
  refusing("when (select packed_to is not :packedTo from models where uid = :uid) then 'outdated'"),
  `update models set packed_to = :logEnd, log_start = coalesce((select min(ends_at) from item_pages
     where model_uid = :uid and ends_at between max(:logEnd - ${KEPT_BYTES}, coalesce(:packedTo, 0)) and :logEnd
   ), :logEnd) where uid = :uid`,
  `delete from item_pages where model_uid = :uid and ends_at <= ${LOG_START}`,
  `update models set log_start = log_start - coalesce(${STAGED_BYTES}, 0) where uid = :uid`,
  appendingFrom(LOG_START),
];

async function* readAll(cluster: Cluster, target: Target): AsyncGenerator<Chunk[]> {
  for (let cursor: string | null = ""; cursor !== null; ) {
    const page = { limit: 10 * LIMITS.page, cursor };
    const { rows, next } = await listItems(cluster, target.uid, page);
    for (const chunks of toCalls(target, rows, ({ id, values, meta }) => id + values + meta))
      yield chunks.map((chunk) => ({
        rows: chunk.rows.map((row) => ({ ...row, values: JSON.parse(row.values) })),
      }));
    cursor = next as string | null;
  }
}

/**
 * Replaces the start of the log with each item once. Items may change meanwhile: those changes
 * stay in the log after it, and set right whatever was read too early.
 */
export async function compactLog(cluster: Cluster, target: Target): Promise<void> {
  const { uid } = target;
  const [head] = await cluster.main.run<object>(
    `select ${LOG_COLUMNS} from models where uid = :uid`,
    target,
  );
  if (!head) return;
  const values = { ...head, uid, evenIfEmpty: true } as const;
  await commitChunks(cluster, readAll(cluster, target), REPLACE, values).catch((error) => {
    // Another request has done it.
    if (!(error instanceof Outdated)) throw error;
  });
}

const EXPIRE =
  "delete from staged_pages where rowid in (select rowid from staged_pages where created_at < :before limit 200)";

/** What requests that died had staged. */
export async function expireStaged({ main }: Cluster, now: number): Promise<void> {
  await main.run(EXPIRE, { before: now - ABANDONED_MILLISECONDS });
}
