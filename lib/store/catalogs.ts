// A model's items, packed in the isolate's memory.
import { Catalog } from "../model/catalog.ts";
import { toCells } from "../model/values.ts";
import type { Cluster } from "./cluster.ts";
import { selectItems } from "./items.ts";
import { createShelf } from "./memory.ts";
import type { StoredModel } from "./models.ts";
import type { items } from "./schema.ts";

/** Roughly what an item's strings and map entry take in V8. */
const BYTES_PER_ITEM = 64;
/** A page of items takes a few megabytes while it is parsed. */
const ITEMS_PER_PAGE = 10_000;
const CELLS_PER_PAGE = 100_000;

type ItemRow = typeof items.$inferSelect;

/** By the model's uid, so that a new revision takes the place of the old one. */
const catalogs = createShelf<{ revision: string; catalog: Catalog }>("catalog", "model");

function addItems(catalog: Catalog, rows: readonly ItemRow[]): Catalog {
  for (const { id, values, meta } of rows) {
    catalog.add(id, toCells(catalog.model, JSON.parse(values)), meta ?? undefined);
  }
  return catalog;
}

function remember({ uid, revision, catalogBytes }: StoredModel, catalog: Catalog): Catalog {
  const bytes = catalog.cells.byteLength + catalogBytes + BYTES_PER_ITEM * catalog.size;
  return catalogs.set(uid, { revision, catalog }, bytes).catalog;
}

/** For rows that came with their model, and are all that it has. */
export function rememberItems(stored: StoredModel, rows: readonly ItemRow[]): void {
  remember(stored, addItems(new Catalog(stored.model, rows.length), rows));
}

export async function loadCatalog({
  cluster,
  stored,
}: {
  cluster: Cluster;
  stored: StoredModel;
}): Promise<Catalog> {
  const known = catalogs.get(stored.uid);
  if (known?.revision === stored.revision) return known.catalog;
  catalogs.delete(stored.uid);
  const limit = Math.min(ITEMS_PER_PAGE, Math.ceil(CELLS_PER_PAGE / stored.model.encodings.length));
  const catalog = new Catalog(stored.model, stored.itemCount);
  for (let more = stored.itemCount > 0; more; ) {
    const cursor = catalog.ids.at(-1);
    const rows = await selectItems(cluster.primary, stored.uid, { limit, cursor });
    addItems(catalog, rows);
    more = rows.length === limit;
  }
  return remember(stored, catalog);
}
