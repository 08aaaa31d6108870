// The routes under a user are the hot ones. An isolate remembers their model and catalog, and each
// query checks in passing that the key still works and that the memory is current.
import { and, eq, type SQL, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { withPopulation } from "../learn/population/population.ts";
import { LIMITS } from "../limits.ts";
import { Catalog } from "../model/catalog.ts";
import { createModel, type Model } from "../model/model.ts";
import { toCells } from "../model/values.ts";
import { Problem } from "../problem.ts";
import type { Database } from "./database.ts";
import { selectItems } from "./items.ts";
import { unknownKey } from "./keys.ts";
import { selectLayoutIds } from "./layouts.ts";
import { noModel, type StoredModel } from "./models.ts";
import { selectPrior } from "./priors.ts";
import { selectRanges, toObserved } from "./ranges.ts";
import { type items, keys, models } from "./schema.ts";

/** Who is asking, and about whom. */
export interface Address {
  readonly db: Database;
  readonly keyHash: string;
  readonly modelId: string;
  readonly userId: string;
}

interface Remembered extends StoredModel {
  /** The model with its present population prior. */
  readonly newcomer: Model;
  /** The first few, which questions are about by default. */
  readonly layoutIds: readonly string[];
  catalog?: Catalog;
}

export interface Scope extends Address {
  readonly stored: Remembered;
  /** False where the model came from memory, and so may be out of date. */
  readonly isFresh: boolean;
}

/** Half of a Worker's memory. */
const MEMORY_BYTES = 64 * 1024 * 1024;
/** Rough sizes in V8: a factor's lookup tables and its row in two covariances, and an item's strings and map entry. */
const BYTES_PER_FACTOR = 4096;
const BYTES_PER_ITEM = 64;
/** A page of items takes a few megabytes while it is parsed. */
const ITEMS_PER_PAGE = 10_000;
const CELLS_PER_PAGE = 100_000;
/** A catalog this small comes with its model, which saves a cold isolate a round trip. */
const SMALL_CATALOG = 1000;

const memory = new LRUCache<string, Remembered>({
  maxSize: MEMORY_BYTES,
  sizeCalculation: ({ model, catalog, catalogBytes }) => {
    const held = catalog
      ? catalog.cells.byteLength + catalogBytes + BYTES_PER_ITEM * catalog.size
      : 0;
    return Math.min(MEMORY_BYTES, BYTES_PER_FACTOR * model.factorCount + held);
  },
});

function memoryKey({ keyHash, modelId }: Address): string {
  return `${keyHash}/${modelId}`;
}

/** Matches the model only while the key opens it. */
function opensModel({ keyHash, modelId }: Address): SQL | undefined {
  const project = sql`(select ${keys.projectId} from ${keys} where ${keys.hash} = ${keyHash})`;
  return and(eq(models.projectId, project), eq(models.id, modelId));
}

/** A condition on `models` that holds while the scope may still be acted on. */
export function isCurrent(scope: Scope): SQL | undefined {
  const { uid, revision, priorId } = scope.stored;
  const isUnchanged = sql`${models.revision} = ${revision} and ${models.priorId} is ${priorId}`;
  return and(opensModel(scope), scope.isFresh ? eq(models.uid, uid) : isUnchanged);
}

function addItems(catalog: Catalog, rows: readonly (typeof items.$inferSelect)[]): Catalog {
  for (const { id, values, meta } of rows) {
    catalog.add(id, toCells(catalog.model, JSON.parse(values)), meta ?? undefined);
  }
  return catalog;
}

async function loadScope(address: Address): Promise<Scope> {
  const { db, keyHash, modelId } = address;
  const known = memory.get(memoryKey(address));
  const which = opensModel(address);
  const smallAndNew = sql`(select uid from ${models} where ${which}
    and item_count <= ${SMALL_CATALOG} and revision != ${known?.revision ?? ""})`;
  const [[key], [row], observed, [prior], layoutRows, itemRows] = await db.batch([
    db.select({ projectId: keys.projectId }).from(keys).where(eq(keys.hash, keyHash)),
    db.select().from(models).where(which),
    selectRanges(db, which),
    selectPrior(db, which),
    selectLayoutIds(db, sql`(select uid from ${models} where ${which})`, {
      limit: LIMITS.layoutsPerRequest,
    }),
    selectItems(db, smallAndNew, { limit: SMALL_CATALOG }),
  ]);
  if (!row) {
    memory.delete(memoryKey(address));
    throw key ? noModel(modelId) : unknownKey();
  }
  const kept = known?.revision === row.revision ? known : undefined;
  if (kept?.priorId === row.priorId) return { ...address, stored: kept, isFresh: true };
  const model = kept?.model ?? createModel(row.definition, toObserved(observed));
  const isWhole = itemRows.length === row.itemCount;
  const catalog = isWhole ? addItems(new Catalog(model, row.itemCount), itemRows) : kept?.catalog;
  const stored = {
    ...row,
    model,
    catalog,
    layoutIds: layoutRows.map(({ id }) => id),
    newcomer: withPopulation(model, prior?.population ?? null),
  };
  memory.set(memoryKey(address), stored);
  return { ...address, stored, isFresh: true };
}

/** Costs no round trip on a warm isolate. */
export async function openScope(address: Address): Promise<Scope> {
  const stored = memory.get(memoryKey(address));
  return stored ? { ...address, stored, isFresh: false } : loadScope(address);
}

/** A refusal may be due to a stale memory, such as a new item not found, so it is tried afresh. */
export async function withScope<T>(scope: Scope, run: (scope: Scope) => Promise<T>): Promise<T> {
  try {
    return await run(scope);
  } catch (error) {
    if (scope.isFresh || !(error instanceof Problem)) throw error;
    return run(await loadScope(scope));
  }
}

export async function loadCatalog(scope: Scope): Promise<Catalog> {
  const { db, stored } = scope;
  if (stored.catalog) return stored.catalog;
  const limit = Math.min(ITEMS_PER_PAGE, Math.ceil(CELLS_PER_PAGE / stored.model.encodings.length));
  const catalog = new Catalog(stored.model, stored.itemCount);
  for (let more = true; more; ) {
    const rows = await selectItems(db, stored.uid, { limit, cursor: catalog.ids.at(-1) });
    addItems(catalog, rows);
    more = rows.length === limit;
  }
  stored.catalog = catalog;
  // A copy, so that the cache measures it again.
  memory.set(memoryKey(scope), { ...stored });
  return catalog;
}
