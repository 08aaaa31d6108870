// Adding, updating and deleting items. Each request is all or none, and writes only what differs.
import { Buffer } from "node:buffer";
import { LIMITS } from "../../limits.ts";
import { itemCapacity } from "../../model/catalog.ts";
import type { Item } from "../../model/items.ts";
import { Problem, quote } from "../../problem.ts";
import { countModelChange } from "../guard.ts";
import { inGroups, query } from "../query.ts";
import { refusing } from "../refusals.ts";
import type { ModelScope } from "../scope.ts";
import {
  appendingFrom,
  commitChunks,
  compactLog,
  IS_STAGED,
  STAGED_BYTES,
  toCalls,
} from "./item-log.ts";
import type { ItemChange } from "./item-pages.ts";
import { listItems } from "./items.ts";

interface ItemUpdate {
  readonly id: string;
  readonly values?: Readonly<Record<string, unknown>>;
  readonly meta?: unknown;
}

interface Counts {
  /** Of the ids that were sent, those that the catalog had. */
  readonly found: number;
  /** Items in the catalog afterwards. */
  readonly total: number;
}

/** A log is compacted past this many new pages, or once a third of it is out of date. */
const COMPACTION = { pages: 400, entriesPerItem: 1.5, spareEntries: 100 };

/** `[id, bytes, values, meta]` without those that are absent, or `[id]` to delete. */
function toJson({ id, values, meta }: ItemChange): string {
  if (!values) return JSON.stringify([id]);
  const head = JSON.stringify([id, Buffer.byteLength(id + (meta ?? "")), values]);
  return meta ? `${head.slice(0, -1)},${meta}]` : head;
}

const KEPT = "left join items kept on kept.model_uid = :uid and kept.id = sent.value ->> 0";
const SENT = "staged_pages cross join json_each(staged_pages.items) sent";
const LOG_END = "(select log_end from models where uid = :uid)";

const SELECT_SAME = `select count(kept.id) found, json_group_array(sent.key)
    filter (where item_values is sent.value -> 2 and meta is sent.value -> 3) places
  from json_each(:json) sent ${KEPT}`;

const COMMIT = [
  refusing(`when :readAt is not null and exists (select 1 from ${SENT} ${KEPT} where ${IS_STAGED}
    and sent.value -> 2 is not null and (kept.id is null or kept.written_at > :readAt)) then 'outdated'`),
  `update models set items_revision = :upload, (item_count, catalog_bytes) = (
     select item_count + count(sent.value ->> 1) - count(kept.id),
       catalog_bytes + total(sent.value ->> 1) - total(kept.bytes)
     from ${SENT} ${KEPT} where ${IS_STAGED}) where uid = :uid`,
  refusing(`when (select item_count > :capacity or catalog_bytes > ${LIMITS.catalogBytes}
    from models where uid = :uid) then 'full'`),
  appendingFrom(LOG_END),
  `update models set log_end = log_end + ${STAGED_BYTES} where uid = :uid`,
  `insert or replace into items (model_uid, id, bytes, item_values, meta, written_at)
   select :uid, sent.value ->> 0, sent.value ->> 1, sent.value -> 2, sent.value -> 3, ${LOG_END}
   from ${SENT} where ${IS_STAGED} and sent.value ->> 1 is not null`,
  `delete from items where model_uid = :uid and id in (select sent.value ->> 0 from ${SENT}
   where :deletes and ${IS_STAGED} and sent.value ->> 1 is null)`,
  countModelChange(),
  `select item_count total, (select total(ends_at > packed_to) > ${COMPACTION.pages}
       or total(entries) > ${COMPACTION.entriesPerItem} * item_count + ${COMPACTION.spareEntries}
     from item_pages where model_uid = :uid) isLong from models where uid = :uid`,
];

/** With `readAt`, the changes rest on the items as they were at that end of the log. */
async function changeItems(
  scope: ModelScope,
  groups: AsyncIterable<Iterable<ItemChange>> | Iterable<ItemChange>[],
  deletions: readonly string[],
  readAt?: number,
): Promise<Counts> {
  const { cluster, stored } = scope;
  const { uid, itemCount } = stored;
  const capacity = itemCapacity(stored.definition);
  const counts = { found: 0, characters: 0 };
  async function* all() {
    yield* groups;
    yield deletions.map((id): ItemChange => ({ id }));
  }
  async function* changed() {
    for await (const group of all()) {
      for (const chunks of toCalls(stored, group, toJson)) {
        for (const { json } of chunks) counts.characters += json.length;
        if (counts.characters > LIMITS.uploadCharacters) {
          const detail = `As JSON, these items pass ${LIMITS.uploadCharacters} characters. Send them in parts.`;
          throw new Problem("too-large", detail);
        }
        const results = await cluster.main.batch(
          chunks.map(({ json }) => query(SELECT_SAME, { uid, json })),
        );
        yield chunks.flatMap(({ rows: all, json }, index) => {
          const [{ found, places }] = results[index].results as { found: number; places: string }[];
          counts.found += found;
          const same = new Set(JSON.parse(places));
          const rows = all.filter((_, place) => !same.has(place));
          if (rows.length === 0) return [];
          return { rows, json: same.size > 0 ? `[${rows.map(toJson)}]` : json };
        });
      }
    }
  }
  const detail = `This model holds at most ${capacity} items, with ${LIMITS.catalogBytes} bytes of ids and meta. Nothing was stored; delete items, or shorten their meta.`;
  const values = { uid, capacity, readAt, deletes: deletions.length };
  const outcome = await commitChunks<Counts & { isLong: number }>(
    cluster,
    changed(),
    COMMIT,
    values,
    {
      full: () => new Problem("too-large", detail),
    },
  );
  if (outcome?.isLong) await compactLog(cluster, stored);
  return { found: counts.found, total: outcome?.total ?? itemCount };
}

/** A value that is missing is stored as null, so that it does not take the attribute's default. */
function* toChanges(sent: readonly Item[]): Generator<ItemChange> {
  for (const { id, values = {}, meta, missing } of sent) {
    const unknown = missing && Object.fromEntries(missing.map((name) => [name, null]));
    yield { id, values: unknown ? { ...values, ...unknown } : values, meta: JSON.stringify(meta) };
  }
}

/** The items must have passed `checkItems`. `deletions` are other items, which the catalog has. */
export async function upsertItems(
  scope: ModelScope,
  sent: readonly Item[],
  deletions: readonly string[] = [],
) {
  const { found, total } = await changeItems(scope, [toChanges(sent)], deletions);
  const updated = Math.max(0, found - deletions.length);
  return { created: sent.length - updated, updated, total };
}

/** Each stored item, with what its update names in place of its own. */
async function* applyUpdates(
  { cluster, stored }: ModelScope,
  updates: readonly ItemUpdate[],
): AsyncGenerator<ItemChange[]> {
  for (const group of inGroups(updates, LIMITS.page)) {
    const left = new Map(group.map((update) => [update.id, update]));
    for (let more = true; more; ) {
      const page = { limit: left.size };
      const { rows, next } = await listItems(cluster, stored.uid, page, [...left.keys()]);
      yield rows.map((row) => {
        const { id, values, meta } = left.get(row.id) as ItemUpdate;
        left.delete(id);
        const merged = { ...JSON.parse(row.values), ...values };
        return { id, values: merged, meta: JSON.stringify(meta) ?? row.meta };
      });
      more = next !== null;
    }
    for (const update of left.values()) {
      const detail = `there is no item ${quote(update.id)}; add it with a POST, or leave it out`;
      throw new Problem("invalid", detail, ["update", updates.indexOf(update), "id"]);
    }
  }
}

/** No id may come twice. One in `deletions` that the catalog lacks is passed over. */
export async function patchItems(
  scope: ModelScope,
  updates: readonly ItemUpdate[],
  deletions: readonly string[],
) {
  const groups = applyUpdates(scope, updates);
  const { found, total } = await changeItems(scope, groups, deletions, scope.stored.logEnd);
  return { updated: updates.length, deleted: found - updates.length, total };
}
