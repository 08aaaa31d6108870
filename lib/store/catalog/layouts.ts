import { Buffer } from "node:buffer";
import { and, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import type { Values } from "../../attributes/kind.ts";
import type { LayoutDefinition } from "../../layout/definition.ts";
import { compileLayout, type Layout, noLayout } from "../../layout/layout.ts";
import { createTree } from "../../layout/tree.ts";
import { LIMITS } from "../../limits.ts";
import type { Model } from "../../model/model.ts";
import { Problem } from "../../problem.ts";
import { createCache, makeRoom } from "../cache.ts";
import type { Database, Statement } from "../database.ts";
import { type Page, type PageRequest, readPage, toPage } from "../pages.ts";
import { layouts, type ModelRow, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { randomTag } from "../tags.ts";
import { countModelChange } from "../tenants/changes.ts";

interface Source {
  readonly cluster: Cluster;
  readonly stored: ModelRow & { model: Model; fitRevision: string; layoutIds: readonly string[] };
}

/** An option's factors are kept sparse, for the search, and in full, for questions. */
const BYTES_PER_CELL = 24;
/** Beside its factors, an option's own objects and its `meta` count as this many more. */
const CELLS_PER_OPTION = 16;

const compiled = createCache<Layout>("layout");
/** The ids of the layouts that questions are about by default. */
const defaults = createCache<string[]>("default layouts");

function cellsOf({ factorCount }: Model, options: number): number {
  return options * (factorCount + CELLS_PER_OPTION);
}

function isLayout(uid: string, id: string): SQL | undefined {
  return and(eq(layouts.modelUid, uid), eq(layouts.id, id));
}

function revising(db: Database, uid: string): Statement[] {
  return [
    db.update(models).set({ layoutsRevision: randomTag() }).where(eq(models.uid, uid)),
    countModelChange(db, uid),
  ];
}

/** The definition must have passed `checkLayout`. */
export async function putLayout(
  { cluster: { main: db }, stored: { uid, model } }: Source,
  id: string,
  definition: LayoutDefinition,
): Promise<void> {
  const text = JSON.stringify(definition);
  if (Buffer.byteLength(text) > LIMITS.layoutBytes) {
    const detail = `The layout is over ${LIMITS.layoutBytes} bytes as JSON. Split it, or shorten its meta.`;
    throw new Problem("too-large", detail);
  }
  const most = Math.floor(LIMITS.layoutCells / cellsOf(model, 1));
  if (createTree(definition.root).options.length > most) {
    const detail = `With this model's factors, a layout has at most ${most} options. Offer fewer, or split it.`;
    throw new Problem("too-large", detail);
  }
  const others = sql`(select count(*) from ${layouts} where model_uid = ${uid} and id != ${id})`;
  const [written] = await db.batch([
    db
      .insert(layouts)
      .select(
        sql`select uid, ${id}, ${text} from ${models} where uid = ${uid} and ${others} < ${LIMITS.layouts}`,
      )
      .onConflictDoUpdate({
        target: [layouts.modelUid, layouts.id],
        set: { definition: sql`excluded.definition` },
      })
      .returning({ id: layouts.id }),
    ...revising(db, uid),
  ]);
  if (written.length > 0) return;
  throw new Problem(
    "too-large",
    `A model holds at most ${LIMITS.layouts} layouts. Delete one first.`,
  );
}

export async function readLayout(db: Database, uid: string, id: string): Promise<LayoutDefinition> {
  const row = await db.select().from(layouts).where(isLayout(uid, id)).get();
  if (!row) throw noLayout(id);
  return JSON.parse(row.definition);
}

export async function listLayouts(
  db: Database,
  uid: string,
  { limit, cursor = "" }: PageRequest,
): Promise<Page<{ id: string }>> {
  const rows = await db
    .select({ id: layouts.id })
    .from(layouts)
    .where(and(eq(layouts.modelUid, uid), gt(layouts.id, cursor)))
    .orderBy(layouts.id)
    .limit(limit + 1);
  return toPage(rows, limit, ({ id }) => id);
}

export async function deleteLayout(db: Database, uid: string, id: string): Promise<void> {
  const found = await db.select({ id: layouts.id }).from(layouts).where(isLayout(uid, id)).get();
  if (!found) throw noLayout(id);
  await db.batch([db.delete(layouts).where(isLayout(uid, id)), ...revising(db, uid)]);
}

/** The values of the options in one page of layouts, which is usually all of them. */
export async function readLayoutValues(db: Database, uid: string): Promise<Values[]> {
  const size = sql`octet_length(definition)`;
  const { rows } = await readPage(db, layouts, eq(layouts.modelUid, uid), size, LIMITS.layouts);
  const options = rows.flatMap(({ definition }) => createTree(JSON.parse(definition).root).options);
  return options.map(({ values }) => values);
}

/** Those of the layouts that exist, in the order of `ids`, as far as they fit together. One always does. */
async function loadFitting({ cluster, stored }: Source, ids: readonly string[]) {
  const { uid, model, fitRevision, layoutsRevision } = stored;
  const keyOf = (id: string): string => `${fitRevision}.${layoutsRevision}/${id}`;
  const known = new Map(ids.map((id) => [id, compiled.get(keyOf(id))]));
  const missing = [...known.keys()].filter((id) => !known.get(id));
  const isMissing = and(eq(layouts.modelUid, uid), inArray(layouts.id, missing));
  const rows =
    missing.length > 0 ? await cluster.primary.select().from(layouts).where(isMissing) : [];
  const found = new Map<string, Layout>();
  let cells = 0;
  for (const [id, kept] of known) {
    const text = rows.find((row) => row.id === id)?.definition;
    if (!kept && !text) continue;
    const definition: LayoutDefinition = text && JSON.parse(text);
    const own = cellsOf(model, (kept ?? createTree(definition.root)).options.length);
    cells += own;
    if (cells > LIMITS.layoutCells && found.size > 0) return { found, isAll: false };
    if (!kept) makeRoom(BYTES_PER_CELL * own);
    found.set(
      id,
      kept ?? compiled.set(keyOf(id), compileLayout(model, definition), BYTES_PER_CELL * own),
    );
  }
  return { found, isAll: true };
}

/** Those of the layouts that exist, compiled. Costs no round trip if the isolate has them all. */
export async function loadLayouts(
  source: Source,
  ids: readonly string[],
): Promise<Map<string, Layout>> {
  const { size } = new Set(ids);
  if (size > LIMITS.layoutsPerRequest) {
    const detail = `This names ${size} layouts. Keep a request to ${LIMITS.layoutsPerRequest}.`;
    throw new Problem("too-large", detail);
  }
  const { found, isAll } = await loadFitting(source, ids);
  if (isAll) return found;
  throw new Problem(
    "too-large",
    "These layouts have too many options together. Name fewer layouts.",
  );
}

/** As many of the first few as fit, since no user's solve may be refused for them. */
export async function loadDefaultLayouts(source: Source): Promise<Map<string, Layout>> {
  const { fitRevision, layoutsRevision, layoutIds } = source.stored;
  const key = `${fitRevision}.${layoutsRevision}`;
  const { found, isAll } = await loadFitting(source, defaults.get(key) ?? layoutIds);
  if (!isAll) defaults.set(key, [...found.keys()], LIMITS.layoutsPerRequest * LIMITS.idLength);
  return found;
}
