import { and, eq, gt, inArray, type SQL, sql } from "drizzle-orm";
import type { LayoutDefinition } from "../layout/definition.ts";
import { compileLayout, type Layout } from "../layout/layout.ts";
import { LIMITS } from "../limits.ts";
import { widenedRanges } from "../model/ranges.ts";
import type { Values } from "../model/values.ts";
import { Problem, quote } from "../problem.ts";
import type { Cluster } from "./cluster.ts";
import { type Database, type Statement, transact } from "./database.ts";
import { createShelf } from "./memory.ts";
import type { StoredModel } from "./models.ts";
import { type Page, type PageRequest, toPage } from "./pages.ts";
import { widenStored } from "./ranges.ts";
import { layouts, models } from "./schema.ts";
import { stampModel } from "./stamps.ts";
import { randomTag } from "./tags.ts";

/** Roughly what a character of JSON takes once it is parsed and compiled. */
const BYTES_PER_CHARACTER = 8;

/** By model revision and id. */
const memory = createShelf<Layout>("layout", "model");

export function noLayout(id: string): Problem {
  return new Problem("not-found", `There is no layout ${quote(id)}.`);
}

function isLayout(uid: string, id: string): SQL | undefined {
  return and(eq(layouts.modelUid, uid), eq(layouts.id, id));
}

function touchModel(db: Database, uid: string): Statement[] {
  return [
    db.update(models).set({ revision: randomTag() }).where(eq(models.uid, uid)),
    stampModel(db, uid),
  ];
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
  if (new TextEncoder().encode(text).length > LIMITS.layoutBytes) {
    throw new Problem(
      "too-large",
      `The layout is over ${LIMITS.layoutBytes} bytes as JSON. Split it, or shorten its meta.`,
    );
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
    ...touchModel(db, uid),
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
  const [deleted] = await transact(db, touchModel(db, uid), [
    db.delete(layouts).where(isLayout(uid, id)).returning({ id: layouts.id }),
  ]);
  if (deleted.length === 0) throw noLayout(id);
}

/** Those of the layouts that exist, compiled. Costs no round trip if the isolate has them all. */
export async function loadLayouts(
  { cluster, stored }: { cluster: Cluster; stored: StoredModel },
  ids: readonly string[],
): Promise<Map<string, Layout>> {
  const keyOf = (id: string): string => `${stored.revision}/${id}`;
  const found = new Map(ids.map((id) => [id, memory.get(keyOf(id))]));
  if (found.size > LIMITS.layoutsPerRequest) {
    throw new Problem(
      "too-large",
      `This names ${found.size} layouts. Keep a request to ${LIMITS.layoutsPerRequest}.`,
    );
  }
  const missing = [...found.keys()].filter((id) => !found.get(id));
  const rows =
    missing.length > 0
      ? await cluster.primary
          .select()
          .from(layouts)
          .where(and(eq(layouts.modelUid, stored.uid), inArray(layouts.id, missing)))
      : [];
  for (const { id, definition } of rows) {
    const layout = compileLayout(stored.model, JSON.parse(definition));
    memory.set(keyOf(id), layout, BYTES_PER_CHARACTER * definition.length);
    found.set(id, layout);
  }
  return new Map([...found].filter((entry): entry is [string, Layout] => entry[1] !== undefined));
}
