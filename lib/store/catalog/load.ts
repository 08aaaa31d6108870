// A model's items in the isolate's memory, kept up by reading the log from where it left off.
import { and, between, eq, type SQL, sql } from "drizzle-orm";
import { MEGABYTE } from "../../limits.ts";
import type { Model } from "../../model/model.ts";
import { createCache, makeRoom } from "../cache.ts";
import type { Database } from "../database.ts";
import { Outdated } from "../guard.ts";
import { lock, unlock } from "../locks.ts";
import { itemPages, type ModelRow, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { Catalog } from "./adapter.ts";
import { compactLog } from "./item-log.ts";
import { unpackPage } from "./item-pages.ts";

/**
 * Of the log, in one call. Escaping at most doubles it, which keeps under D1's 32 MiB. A reply is in
 * memory three times over, so it is shorter beside a catalog of many cells.
 */
const READ_BYTES = { most: 14 * MEGABYTE, least: 4 * MEGABYTE };
const MANY_CELLS = 2_500_000;
const BYTES_PER_CELL = 10;
/** How long a request that was cancelled keeps others from loading the same catalog. */
const LOCK_SECONDS = { read: 2, compact: 30 };

interface Loaded {
  catalog: Catalog;
  /** The last page that the catalog has. Its tag tells whether the log still holds that page. */
  last?: { readonly endsAt: number; readonly tag: string } | undefined;
  /** Of the items, once the catalog has reached the end of the log. */
  revision?: string | undefined;
}

type Row = Pick<ModelRow, "uid" | "revision" | "definition" | "itemsRevision" | "itemCount">;

const catalogs = createCache<Loaded>("catalog");

/** The log outlasts a change of definition, and a catalog does not. */
function keyOf({ uid, revision }: Row): string {
  return `${uid}/${revision}`;
}

function recall(row: Row): Loaded {
  return catalogs.get(keyOf(row)) ?? { catalog: new Catalog(row.definition.attributes, 0) };
}

/** The queries for the next `bytes` of the log or, with `ifAll`, for none unless that is all of it. */
function selectLog(
  db: Database,
  uid: string | SQL,
  last: Loaded["last"],
  bytes: number,
  ifAll = false,
) {
  const resumed = sql<number | null>`(select ends_at from ${itemPages}
    where model_uid = ${uid} and ends_at = ${last?.endsAt ?? null} and tag = ${last?.tag ?? null})`;
  const start = sql`(select start from (select coalesce(${resumed}, log_start) start, log_end
    from ${models} where uid = ${uid}) where ${Number(!ifAll)} or log_end - start <= ${bytes})`;
  const { itemsRevision, logStart, logEnd, packedTo } = models;
  const { endsAt, tag, page } = itemPages;
  const isNext = between(endsAt, sql`${start} + 1`, sql`${start} + ${bytes}`);
  return [
    db
      .select({ itemsRevision, logStart, logEnd, packedTo, resumed: resumed.as("resumed") })
      .from(models)
      .where(eq(models.uid, uid)),
    db
      .select({ endsAt, tag, page })
      .from(itemPages)
      .where(and(eq(itemPages.modelUid, uid), isNext))
      .orderBy(endsAt),
  ] as const;
}

type Results = { [K in 0 | 1]: Awaited<ReturnType<typeof selectLog>[K]> };

/** Applies what was read after `last`, unless another request has moved the catalog on meanwhile. */
function advance(
  row: Row,
  loaded: Loaded,
  last: Loaded["last"],
  { 0: [head], 1: pages }: Results,
): void {
  const isAtEnd = (pages.at(-1)?.endsAt ?? head.resumed ?? head.logStart) === head.logEnd;
  if (loaded.last !== last || head.packedTo === null || (pages.length === 0 && !isAtEnd)) return;
  if (head.resumed === null) {
    loaded.catalog = new Catalog(row.definition.attributes, row.itemCount);
    loaded.last = undefined;
  }
  loaded.catalog.update(
    (function* () {
      for (const { endsAt, tag, page } of pages) {
        yield unpackPage(page);
        loaded.last = { endsAt, tag };
      }
    })(),
  );
  loaded.revision = isAtEnd ? head.itemsRevision : undefined;
  catalogs.set(keyOf(row), loaded, loaded.catalog.bytes);
}

/** A small catalog, or a small change to any, comes in the batch that reads its model. */
export function prepareCatalog(db: Database, uid: SQL, known: Row | undefined) {
  const last = known && catalogs.get(keyOf(known))?.last;
  const finish = (row: Row, results: Results): void => {
    const loaded = recall(row);
    if (loaded.revision === row.itemsRevision) return;
    advance(row, loaded, results[0][0].resumed === null ? loaded.last : last, results);
  };
  return { queries: selectLog(db, uid, last, MEGABYTE / 4, true), finish };
}

/** Requests that find a catalog cold together share one reading of it. */
export async function loadItems(cluster: Cluster, row: Row): Promise<Catalog> {
  const key = keyOf(row);
  const cells = row.itemCount * row.definition.attributes.length;
  const bytes = cells > MANY_CELLS ? READ_BYTES.least : READ_BYTES.most;
  const owner = {};
  let loaded = recall(row);
  if (loaded.revision === row.itemsRevision) return loaded.catalog;
  try {
    do {
      await lock(key, owner, LOCK_SECONDS.read);
      loaded = catalogs.get(key) ?? loaded;
      if (loaded.revision === row.itemsRevision) break;
      const { last } = loaded;
      if (!last) makeRoom(BYTES_PER_CELL * cells + bytes);
      const results = await cluster.primary.batch(selectLog(cluster.main, row.uid, last, bytes));
      const [[head]] = results;
      if (!head) throw new Outdated();
      loaded.revision = undefined;
      advance(row, loaded, last, results);
      if (head.packedTo !== null) continue;
      // Items that an earlier release stored have no log yet.
      await lock(key, owner, LOCK_SECONDS.compact);
      await compactLog(cluster, row);
    } while (loaded.revision === undefined);
    return loaded.catalog;
  } finally {
    unlock(key, owner);
  }
}

/** It changes in place, so use it before the next `await`. */
export async function loadCatalog({
  cluster,
  stored,
}: {
  cluster: Cluster;
  stored: Row & { model: Model };
}) {
  return (await loadItems(cluster, stored)).builtFor(stored.model);
}
