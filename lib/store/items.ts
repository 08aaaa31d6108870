import { and, eq, exists, gt, type SQL, sql } from "drizzle-orm";
import { LIMITS } from "../limits.ts";
import { itemCapacity } from "../model/catalog.ts";
import type { Item } from "../model/items.ts";
import { widenedRanges } from "../model/ranges.ts";
import { Problem, quote } from "../problem.ts";
import { type Database, jsonTables, type Statement, transact } from "./database.ts";
import { noModel, type StoredModel } from "./models.ts";
import { type Page, type PageRequest, toPage } from "./pages.ts";
import { widenStored } from "./ranges.ts";
import { items, models } from "./schema.ts";
import { stampModel } from "./stamps.ts";
import { randomTag } from "./tags.ts";

export interface UpsertCounts {
  readonly created: number;
  readonly updated: number;
  /** Items in the catalog afterwards. */
  readonly total: number;
}

const utf8 = new TextEncoder();

/** A value that is missing is stored as null, so that it does not take the attribute's default. */
function toColumns({ id, values: known, meta, missing }: Item): unknown[] {
  const values = missing
    ? { ...known, ...Object.fromEntries(missing.map((name) => [name, null])) }
    : known;
  const metaText: string | undefined = JSON.stringify(meta);
  return [id, utf8.encode(id + (metaText ?? "")).length, JSON.stringify(values), metaText];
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
): Promise<UpsertCounts> {
  const { uid, definition, model } = stored;
  const isModel = eq(models.uid, uid);
  const columns = sent.map(toColumns);
  const counting = jsonTables(columns.map(([id, bytes]) => [id, bytes])).map((chunk) =>
    countChunk(db, uid, chunk),
  );
  const storing = jsonTables(columns).map((chunk) => storeChunk(db, uid, chunk));
  const widened = widenedRanges(definition, model.observed, sent);
  const capacity = itemCapacity(definition);
  const total = db.select({ count: models.itemCount }).from(models).where(isModel);
  // Only a broken constraint undoes a batch, so a catalog past its limits sets a count to null.
  const withinLimits = db
    .update(models)
    .set({
      itemCount: sql`iif(item_count <= ${capacity} and catalog_bytes <= ${LIMITS.catalogBytes}, item_count, null)`,
      revision: randomTag(),
    })
    .where(isModel);
  const results = await db
    .batch([
      total,
      ...counting,
      withinLimits,
      ...storing,
      ...widenStored(db, uid, widened),
      stampModel(db, uid),
      total,
    ])
    .catch((error: unknown) => {
      if (!String(error).includes("NOT NULL constraint failed: models.item_count")) throw error;
      const detail = `This model holds at most ${capacity} items, with ${LIMITS.catalogBytes} bytes of ids and meta. Nothing was stored; delete items, or shorten their meta.`;
      throw new Problem("too-large", detail);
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

export function selectItems(db: Database, uid: string | SQL, { limit, cursor = "" }: PageRequest) {
  return db
    .select()
    .from(items)
    .where(and(eq(items.modelUid, uid), gt(items.id, cursor)))
    .orderBy(items.id)
    .limit(limit);
}

export async function listItems(
  db: Database,
  uid: string,
  { limit, cursor }: PageRequest,
): Promise<Page<Item>> {
  const rows = await selectItems(db, uid, { limit: limit + 1, cursor });
  return toPage(rows.map(toItem), limit, ({ id }) => id);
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
    [uncount, stampModel(db, uid)],
    [db.delete(items).where(isItem(uid, id)).returning({ id: items.id })],
  );
  if (deleted.length === 0) throw noItem(id);
}
