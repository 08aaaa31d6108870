// Reading items by id, as they were sent.
import { and, eq, gt, type SQL, sql } from "drizzle-orm";
import type { Item } from "../../model/items.ts";
import { Problem, quote } from "../../problem.ts";
import type { Database } from "../database.ts";
import { type Page, type PageRequest, readPage } from "../pages.ts";
import { items } from "../schema.ts";

export type ItemRow = typeof items.$inferSelect;

export function noItem(id: string): Problem {
  return new Problem("not-found", `There is no item ${quote(id)}.`);
}

export function toItem({ id, values, meta }: ItemRow): Item {
  const known = JSON.parse(values);
  const missing = Object.keys(known).filter((name) => known[name] === null);
  for (const name of missing) delete known[name];
  const item = { id, values: known, meta: meta === null ? undefined : JSON.parse(meta) };
  return missing.length > 0 ? { ...item, missing } : item;
}

/** In the order of their ids. Without `ids`, all of the model's. */
export function listItems(
  db: Database,
  uid: string,
  { limit, cursor = "" }: PageRequest,
  ids?: readonly string[],
): Promise<Page<ItemRow>> {
  const isListed: SQL | undefined =
    ids && sql`${items.id} in (select value from json_each(${JSON.stringify(ids)}))`;
  const where = and(eq(items.modelUid, uid), isListed, gt(items.id, cursor));
  return readPage(db, items, where, sql`bytes + octet_length(item_values)`, limit);
}

export async function readItem(db: Database, uid: string, id: string): Promise<Item> {
  const isItem = and(eq(items.modelUid, uid), eq(items.id, id));
  const row = await db.select().from(items).where(isItem).get();
  if (!row) throw noItem(id);
  return toItem(row);
}
