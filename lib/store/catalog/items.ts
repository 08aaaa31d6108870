// Reading items by id, as they were sent.
import { and, eq } from "drizzle-orm";
import type { Item } from "../../model/items.ts";
import { Problem, quote } from "../../problem.ts";
import { IS_AFTER, type PageRequest, paged, readPage } from "../pages.ts";
import { items } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";

type ItemRow = Pick<typeof items.$inferSelect, "id" | "values" | "meta">;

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

const [ALL, LISTED] = [IS_AFTER, "id in (select value from json_each(:ids))"].map((isWanted) =>
  paged({
    table: "items",
    columns: 'id, item_values "values", meta',
    key: "model_uid, id",
    where: `model_uid = :uid and ${isWanted}`,
    bytes: "bytes + octet_length(item_values)",
  }),
);

/** In the order of their ids. Without `ids`, all of the model's. */
export function listItems({ main }: Cluster, uid: string, page: PageRequest, ids?: string[]) {
  return readPage<ItemRow>(main, ids ? LISTED : ALL, { ...page, uid, ids: JSON.stringify(ids) });
}

export async function readItem({ db }: Cluster, uid: string, id: string): Promise<Item> {
  const isItem = and(eq(items.modelUid, uid), eq(items.id, id));
  const [row] = await db.select().from(items).where(isItem);
  if (!row) throw noItem(id);
  return toItem(row);
}
