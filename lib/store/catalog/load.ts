// A model's items in the isolate's memory, kept up by reading the log from where it left off.
import { LIMITS, MEGABYTE } from "../../limits.ts";
import { Catalog } from "../../model/catalog.ts";
import { createCache, makeRoom } from "../cache.ts";
import { lock, unlock } from "../locks.ts";
import { Outdated } from "../refusals.ts";
import type { ModelRow } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { compactLog, LOG_COLUMNS } from "./item-log.ts";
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

/** The last page of the log that a catalog has. Its tag tells whether the log still holds that page. */
interface Position {
  readonly endsAt?: number;
  readonly tag?: string;
}

export type LogPage = Position & { readonly page: string };

/** `resumed` is the position's `endsAt`, or null if the log must be read from its start. */
export type LogHead = Pick<ModelRow, "logStart" | "logEnd" | "packedTo" | "itemsRevision"> & {
  readonly resumed: number | null;
};

export const RESUMED =
  "(select ends_at from item_pages where model_uid = uid and ends_at = :endsAt and tag = :tag)";

/** The next `:bytes` of the log or, with `:ifAll`, nothing unless that is all of it. */
export function selectPages(uid: string): string {
  return `select ends_at endsAt, tag, page from (
      select uid, log_end, coalesce(${RESUMED}, log_start) start from models where uid = ${uid} limit 1)
    cross join item_pages on model_uid = uid
      and ends_at between start + 1 and start + iif(:ifAll and log_end - start > :bytes, 0, :bytes)
    order by ends_at`;
}

const READ = [
  `select ${LOG_COLUMNS}, ${RESUMED} resumed from models where uid = :uid`,
  selectPages(":uid"),
];

interface Loaded {
  catalog: Catalog;
  last: Position;
  /** Of the items, once the catalog has reached the end of the log. */
  revision?: string | undefined;
}

type Row = Pick<ModelRow, "uid" | "revision" | "definition" | "itemsRevision" | "itemCount">;

const START: Position = {};

const catalogs = createCache<Loaded>("catalog");

/** The log outlasts a change of definition, and a catalog does not. */
function keyOf({ uid, revision }: Row): string {
  return `${uid}/${revision}`;
}

function recall(row: Row): Loaded {
  return (
    catalogs.get(keyOf(row)) ?? { catalog: new Catalog(row.definition.attributes, 0), last: START }
  );
}

/** Applies what was read after `last`, unless another request has moved the catalog on meanwhile. */
function advance(
  row: Row,
  loaded: Loaded,
  last: Position,
  head: LogHead,
  pages: readonly LogPage[],
): void {
  const isAtEnd = (pages.at(-1)?.endsAt ?? head.resumed ?? head.logStart) === head.logEnd;
  if (loaded.last !== last || head.packedTo === null || (pages.length === 0 && !isAtEnd)) return;
  if (head.resumed === null) {
    loaded.catalog = new Catalog(row.definition.attributes, row.itemCount);
    loaded.last = START;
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

export function positionOf(row: Row | undefined): Position {
  return (row && catalogs.get(keyOf(row))?.last) ?? START;
}

/** For pages that came in the batch that read their model, from the position `last`. */
export function rememberPages(
  row: Row,
  last: Position,
  head: LogHead,
  pages: readonly LogPage[],
): void {
  const loaded = recall(row);
  if (loaded.revision === row.itemsRevision) return;
  advance(row, loaded, head.resumed === null ? loaded.last : last, head, pages);
}

/**
 * Requests that find a catalog cold together share one reading of it. It changes in place, so a stage
 * must have it to itself until it returns.
 */
export async function loadCatalog(source: { cluster: Cluster; stored: Row }): Promise<Catalog> {
  const { cluster, stored: row } = source;
  const key = keyOf(row);
  const cells = row.itemCount * row.definition.attributes.length;
  const bytes = cells > MANY_CELLS ? READ_BYTES.least : READ_BYTES.most;
  const owner = {};
  let loaded = recall(row);
  if (loaded.revision === row.itemsRevision) return loaded.catalog;
  // Two of the largest do not fit in memory together, so the second is read once the first may go.
  const turn = cells > MANY_CELLS && !loaded.revision ? "large catalog" : key;
  const patience = turn === key ? LIMITS.waitSeconds : LIMITS.catalogWaitSeconds;
  try {
    do {
      await lock(turn, owner, LOCK_SECONDS.read, patience);
      loaded = catalogs.get(key) ?? loaded;
      if (loaded.revision === row.itemsRevision) break;
      const { last } = loaded;
      if (last === START) makeRoom(BYTES_PER_CELL * cells + bytes);
      const values = { uid: row.uid, ...last, bytes };
      const [[head], pages] = await cluster.primary.runEach<[LogHead, LogPage]>(READ, values);
      if (!head) throw new Outdated();
      loaded.revision = undefined;
      advance(row, loaded, last, head, pages);
      if (head.packedTo !== null) continue;
      // Items that an earlier release stored have no log yet.
      await lock(turn, owner, LOCK_SECONDS.compact);
      await compactLog(cluster, row);
    } while (loaded.revision === undefined);
    return loaded.catalog;
  } finally {
    unlock(turn, owner);
  }
}
