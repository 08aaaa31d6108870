// A model's items, packed in the isolate's memory.

import { Buffer } from "node:buffer";
import { MEGABYTE } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import { Catalog } from "../../model/catalog.ts";
import { toCells } from "../../model/values.ts";
import { type Claim, createCache } from "../cache.ts";
import { catalogBytes } from "../footprint.ts";
import type { items } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { selectItems } from "./items.ts";
import type { StoredModel } from "./models.ts";

/** A page of items takes a few megabytes while it is parsed. */
const ITEMS_PER_PAGE = 10_000;
const CELLS_PER_PAGE = 100_000;
/** Only long names or a large `meta` end a page by its bytes. */
export const CATALOG_PAGE_BYTES = 4 * MEGABYTE;

type ItemRow = typeof items.$inferSelect;

/** By the model's uid, so that a new revision takes the place of the old one. */
const catalogs = createCache<{ revision: string; catalog: Catalog }>("catalog", "model");

function addItems(catalog: Catalog, rows: readonly ItemRow[]): Catalog {
  for (const { id, values, meta } of rows) {
    catalog.add(id, toCells(catalog.model, JSON.parse(values)), meta ?? undefined);
  }
  return catalog;
}

function remember(stored: StoredModel, catalog: Catalog, claim?: Claim): Catalog {
  const bytes = catalogBytes(stored.model, catalog.size) + stored.catalogBytes;
  return catalogs.set(stored.uid, { revision: stored.revision, catalog }, bytes, claim).catalog;
}

function recall({ uid, revision }: StoredModel, claim: Claim): Catalog | undefined {
  const known = catalogs.get(uid, claim);
  if (known?.revision === revision) return known.catalog;
  catalogs.release(uid, claim);
  catalogs.delete(uid);
  return undefined;
}

/** Gives whether more may follow, which is cheaper to tell here than to ask. */
function addPage(catalog: Catalog, rows: readonly ItemRow[], limit: number): boolean {
  addItems(catalog, rows);
  const size = sum(rows.map(({ bytes, values }) => bytes + Buffer.byteLength(values)));
  return rows.length === limit || size >= CATALOG_PAGE_BYTES;
}

async function readCatalog(cluster: Cluster, stored: StoredModel): Promise<Catalog> {
  const limit = Math.min(ITEMS_PER_PAGE, Math.ceil(CELLS_PER_PAGE / stored.model.encodings.length));
  const catalog = new Catalog(stored.model, stored.itemCount);
  for (let more = stored.itemCount > 0; more; ) {
    const page = { limit, cursor: catalog.ids.at(-1) };
    const [rows] = selectItems(cluster.primary, stored.uid, page, CATALOG_PAGE_BYTES);
    more = addPage(catalog, await rows, limit);
  }
  return catalog;
}

/** For rows that came with their model, and are all that it has. */
export function rememberItems(stored: StoredModel, rows: readonly ItemRow[]): void {
  remember(stored, addItems(new Catalog(stored.model, rows.length), rows));
}

/** Requests that find a catalog cold, and have no room to load it side by side, share the first copy. */
export async function loadCatalog({
  cluster,
  stored,
}: {
  cluster: Cluster;
  stored: StoredModel;
}): Promise<Catalog> {
  const { claim } = cluster;
  const known = recall(stored, claim);
  if (known) return known;
  const bytes = catalogBytes(stored.model, stored.itemCount) + stored.catalogBytes;
  await claim.reserve("catalog", bytes, () => recall(stored, claim) !== undefined);
  const catalog =
    recall(stored, claim) ?? remember(stored, await readCatalog(cluster, stored), claim);
  claim.free("catalog");
  return catalog;
}

/** The request has done with the catalog, so forgetting it would free its memory. */
export function releaseCatalog({
  cluster,
  stored,
}: {
  cluster: Cluster;
  stored: StoredModel;
}): void {
  catalogs.release(stored.uid, cluster.claim);
}
