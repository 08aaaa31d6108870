import { Buffer } from "node:buffer";
import { and, eq, exists, gt, type SQL, sql } from "drizzle-orm";
import { LIMITS } from "../../limits.ts";
import { itemCapacity } from "../../model/catalog.ts";
import type { Item } from "../../model/items.ts";
import { widenedRanges } from "../../model/ranges.ts";
import { Problem, quote } from "../../problem.ts";
import type { Claim } from "../cache.ts";
import { type Database, jsonTable, type Statement, toNarrowJson, transact } from "../database.ts";
import { textBytes } from "../json-size.ts";
import { joinPage, type Page, type PageRequest, splitPage } from "../pages.ts";
import { items, models, refusals } from "../schema.ts";
import { jsonChunks } from "../statement.ts";
import { randomTag } from "../tags.ts";
import { countModelChange, reviseModel } from "../tenants/changes.ts";
import { refusalIn } from "../users/guard.ts";
import { noModel, type StoredModel } from "./models.ts";
import { widenStored } from "./ranges.ts";

export interface UpsertCounts {
  readonly created: number;
  readonly updated: number;
  /** Items in the catalog afterwards. */
  readonly total: number;
}

/** The statements' text, and that of their batch, in which it is escaped once more. */
const BATCH_COPIES = 2.2;

type Columns = [id: string, bytes: number, values: string, meta: string | undefined];

/** A value that is missing is stored as null, so that it does not take the attribute's default. */
function toColumns({ id, values: known, meta, missing }: Item): Columns {
  const values = missing
    ? { ...known, ...Object.fromEntries(missing.map((name) => [name, null])) }
    : known;
  const metaText: string | undefined = JSON.stringify(meta);
  const text = id + (metaText ?? "");
  return [id, Math.max(Buffer.byteLength(text), textBytes(text)), JSON.stringify(values), metaText];
}

function catalogFull({ definition }: StoredModel): Problem {
  const detail = `This model holds at most ${itemCapacity(definition)} items, with ${LIMITS.catalogBytes} bytes of ids and meta. Nothing was stored; delete items, or shorten their meta.`;
  return new Problem("too-large", detail);
}

/** One at a time, so that only their chunks stay in memory. */
function* allColumns(stored: StoredModel, sent: readonly Item[]): Generator<Columns> {
  let bytes = 0;
  for (const item of sent) {
    const columns = toColumns(item);
    bytes += columns[1];
    if (bytes > LIMITS.catalogBytes) throw catalogFull(stored);
    yield columns;
  }
}

function toItem({ id, values, meta }: typeof items.$inferSelect): Item {
  const known = JSON.parse(values);
  const missing = Object.keys(known).filter((name) => known[name] === null);
  for (const name of missing) delete known[name];
  const item = { id, values: known, meta: meta === null ? undefined : JSON.parse(meta) };
  return missing.length > 0 ? { ...item, missing } : item;
}

/** Adds `[id, bytes]` rows to the model's totals, less the items that they replace. */
function countChunk(db: Database, uid: string, chunk: SQL): Statement {
  const matched = sql`from ${chunk} sent
    left join ${items} kept on kept.model_uid = ${uid} and kept.id = sent.value ->> 0`;
  return db
    .update(models)
    .set({
      itemCount: sql`item_count + (select count(*) - count(kept.id) ${matched})`,
      catalogBytes: sql`catalog_bytes + (select sum((sent.value ->> 1) - coalesce(kept.bytes, 0)) ${matched})`,
    })
    .where(eq(models.uid, uid));
}

function storeChunk(db: Database, uid: string, chunk: SQL): Statement {
  return db
    .insert(items)
    .select(
      sql`select ${uid}, value ->> 0, value ->> 1, value ->> 2, value ->> 3 from ${chunk}
        where exists (select 1 from ${models} where ${eq(models.uid, uid)})`,
    )
    .onConflictDoUpdate({
      target: [items.modelUid, items.id],
      set: {
        bytes: sql`excluded.bytes`,
        values: sql`excluded.item_values`,
        meta: sql`excluded.meta`,
      },
    });
}

/** All or none. The items must have passed `checkItems`. */
export async function upsertItems(
  db: Database,
  stored: StoredModel,
  sent: readonly Item[],
  claim: Claim,
): Promise<UpsertCounts> {
  const { uid, definition, model } = stored;
  const isModel = eq(models.uid, uid);
  const counting: Statement[] = [];
  const storing: Statement[] = [];
  let characters = 0;
  for (const { rows, json } of jsonChunks(allColumns(stored, sent), toNarrowJson)) {
    const sizes = toNarrowJson(rows.map(([id, bytes]) => [id, bytes]));
    // The sizes are bound twice.
    characters += json.length + 2 * sizes.length;
    await claim.reserve("text", BATCH_COPIES * characters);
    counting.push(countChunk(db, uid, jsonTable(sizes)));
    storing.push(storeChunk(db, uid, jsonTable(json)));
  }
  const widened = widenedRanges(definition, model.observed, sent);
  const capacity = itemCapacity(definition);
  const total = db.select({ count: models.itemCount }).from(models).where(isModel);
  const withinLimits = db
    .insert(refusals)
    .select(
      sql`select 'full' from ${models} where ${isModel} and (item_count > ${capacity} or catalog_bytes > ${LIMITS.catalogBytes})`,
    );
  const results = await db
    .batch([
      total,
      ...counting,
      withinLimits,
      ...storing,
      ...widenStored(db, uid, widened),
      ...reviseModel(db, uid),
      total,
    ])
    .catch((error: unknown) => {
      throw refusalIn(error) ? catalogFull(stored) : error;
    });
  const [[before], [after]] = [results[0], results.at(-1) as (typeof results)[0]];
  if (!before) throw noModel(stored.id);
  const created = after.count - before.count;
  return { created, updated: sent.length - created, total: after.count };
}

function isItem(uid: string, id: string): SQL | undefined {
  return and(eq(items.modelUid, uid), eq(items.id, id));
}

function noItem(id: string): Problem {
  return new Problem("not-found", `There is no item ${quote(id)}.`);
}

export async function readItem(db: Database, uid: string, id: string): Promise<Item> {
  const row = await db.select().from(items).where(isItem(uid, id)).get();
  if (!row) throw noItem(id);
  return toItem(row);
}

/** The queries for a page, and for whether any item follows it. */
export function selectItems(
  db: Database,
  uid: string | SQL,
  { limit, cursor = "" }: PageRequest,
  bytes?: number,
) {
  const where = and(eq(items.modelUid, uid), gt(items.id, cursor));
  const { page, rest } = splitPage(
    items.id,
    sql`bytes + octet_length(item_values)`,
    where,
    limit,
    bytes,
  );
  return [
    db.select().from(items).where(page).orderBy(items.id),
    db.select({ id: items.id }).from(items).where(rest).limit(1),
  ] as const;
}

export async function listItems(db: Database, uid: string, page: PageRequest): Promise<Page<Item>> {
  const { rows, next } = joinPage([...(await db.batch(selectItems(db, uid, page)))]);
  return { rows: rows.map(toItem), next };
}

export async function deleteItem(db: Database, uid: string, id: string): Promise<void> {
  const bytes = db.select({ bytes: items.bytes }).from(items).where(isItem(uid, id));
  const uncount = db
    .update(models)
    .set({
      itemCount: sql`item_count - 1`,
      catalogBytes: sql`catalog_bytes - ${bytes}`,
      revision: randomTag(),
    })
    .where(and(eq(models.uid, uid), exists(bytes)));
  const [deleted] = await transact(
    db,
    [uncount, countModelChange(db, uid)],
    [db.delete(items).where(isItem(uid, id)).returning({ id: items.id })],
  );
  if (deleted.length === 0) throw noItem(id);
}
