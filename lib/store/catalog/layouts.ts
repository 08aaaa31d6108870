import { Buffer } from "node:buffer";
import { and, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import type { LayoutDefinition } from "../../layout/definition.ts";
import { compileLayout, type Layout, noLayout } from "../../layout/layout.ts";
import { LIMITS, MEGABYTE } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import { widenedRanges } from "../../model/ranges.ts";
import type { Values } from "../../model/values.ts";
import { Problem } from "../../problem.ts";
import { createCache } from "../cache.ts";
import type { Database } from "../database.ts";
import { layoutBytes } from "../footprint.ts";
import { type Page, type PageRequest, toPage } from "../pages.ts";
import { layouts, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { reviseModel } from "../tenants/changes.ts";
import type { StoredModel } from "./models.ts";
import { widenStored } from "./ranges.ts";

const BYTES_PER_LIST = 4096;

/** By model revision and id. */
const memory = createCache<Layout>("layout", "model");
/** By model revision: the ids of the layouts that questions are about by default. */
const defaults = createCache<string[]>("default layouts", "model");

function isLayout(uid: string, id: string): SQL | undefined {
  return and(eq(layouts.modelUid, uid), eq(layouts.id, id));
}

/** The definition must have passed `checkLayout`, which gives the `values` of its options. */
export async function putLayout(
  db: Database,
  stored: StoredModel,
  id: string,
  definition: LayoutDefinition,
  values: readonly Values[],
): Promise<void> {
  const { uid, model } = stored;
  const text = JSON.stringify(definition);
  if (Buffer.byteLength(text) > LIMITS.layoutBytes) {
    throw new Problem(
      "too-large",
      `The layout is over ${LIMITS.layoutBytes} bytes as JSON. Split it, or shorten its meta.`,
    );
  }
  if (layoutBytes(model, text) > LIMITS.layoutMemory) {
    const detail = `With this model's factors in each option, the layout needs over ${LIMITS.layoutMemory / MEGABYTE} MiB of memory. Offer fewer options, or split it.`;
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
    ...widenStored(
      db,
      uid,
      widenedRanges(
        model.definition,
        model.observed,
        values.map((each) => ({ values: each })),
      ),
      sql`${others} < ${LIMITS.layouts}`,
    ),
    ...reviseModel(db, uid),
  ]);
  if (written.length === 0)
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

export function selectLayoutIds(
  db: Database,
  uid: string | SQL,
  { limit, cursor = "" }: PageRequest,
) {
  return db
    .select({ id: layouts.id })
    .from(layouts)
    .where(and(eq(layouts.modelUid, uid), gt(layouts.id, cursor)))
    .orderBy(layouts.id)
    .limit(limit);
}

export async function listLayouts(
  db: Database,
  uid: string,
  { limit, cursor }: PageRequest,
): Promise<Page<{ id: string }>> {
  return toPage(
    await selectLayoutIds(db, uid, { limit: limit + 1, cursor }),
    limit,
    ({ id }) => id,
  );
}

export async function deleteLayout(db: Database, uid: string, id: string): Promise<void> {
  const found = await db.select({ id: layouts.id }).from(layouts).where(isLayout(uid, id)).get();
  if (!found) throw noLayout(id);
  await db.batch([db.delete(layouts).where(isLayout(uid, id)), ...reviseModel(db, uid)]);
}

interface Source {
  readonly cluster: Cluster;
  readonly stored: StoredModel;
}

/** Reads and compiles the layouts in the order of their ids, until they pass `room`. One always fits. */
async function readLayouts(
  { cluster, stored }: Source,
  ids: string[],
  room: number,
): Promise<Map<string, Layout>> {
  const { claim } = cluster;
  const rows = await cluster.primary
    .select()
    .from(layouts)
    .where(and(eq(layouts.modelUid, stored.uid), inArray(layouts.id, ids)))
    .orderBy(layouts.id);
  // A layout whose model has since gained factors must still be served.
  const sizes = rows.map(({ definition }) =>
    Math.min(layoutBytes(stored.model, definition), LIMITS.layoutMemory),
  );
  while (sizes.length > 1 && sum(sizes) > room) sizes.pop();
  rows.length = sizes.length;
  await claim.reserve("layouts", sum(sizes));
  const compiled = rows.map(({ id, definition }, index): [string, Layout] => {
    const key = `${stored.revision}/${id}`;
    const layout = memory.get(key, claim) ?? compileLayout(stored.model, JSON.parse(definition));
    return [id, memory.set(key, layout, sizes[index], claim)];
  });
  claim.free("layouts");
  return new Map(compiled);
}

/** Those of the layouts that exist, compiled. Costs no round trip if the isolate has them all. */
export async function loadLayouts(
  source: Source,
  ids: readonly string[],
): Promise<Map<string, Layout>> {
  const { cluster, stored } = source;
  const found = new Map(
    ids.map((id) => [id, memory.get(`${stored.revision}/${id}`, cluster.claim)]),
  );
  if (found.size > LIMITS.layoutsPerRequest) {
    throw new Problem(
      "too-large",
      `This names ${found.size} layouts. Keep a request to ${LIMITS.layoutsPerRequest}.`,
    );
  }
  const missing = [...found.keys()].filter((id) => !found.get(id));
  if (missing.length > 0)
    for (const [id, layout] of await readLayouts(source, missing, Infinity)) found.set(id, layout);
  return new Map([...found].filter((entry): entry is [string, Layout] => entry[1] !== undefined));
}

/** The first of `ids` that fit in memory together, since no user's solve may be refused for them. */
export async function loadDefaultLayouts(
  source: Source,
  ids: readonly string[],
): Promise<Map<string, Layout>> {
  const { revision } = source.stored;
  const fitting = ids.length === 1 ? ids : defaults.get(revision);
  if (fitting) return loadLayouts(source, fitting);
  const found = await readLayouts(source, [...ids], LIMITS.layoutMemory);
  defaults.set(revision, [...found.keys()], BYTES_PER_LIST);
  return found;
}
