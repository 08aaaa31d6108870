import { Buffer } from "node:buffer";
import type { Values } from "../../attributes/kind.ts";
import type { LayoutDefinition } from "../../layout/definition.ts";
import { compileLayout, type Layout, noLayout } from "../../layout/layout.ts";
import { createTree } from "../../layout/tree.ts";
import { LIMITS } from "../../limits.ts";
import { compareIds } from "../../model/catalog.ts";
import type { Model } from "../../model/model.ts";
import { Problem } from "../../problem.ts";
import { createCache, makeRoom } from "../cache.ts";
import { countModelChange } from "../guard.ts";
import { IS_AFTER, type Page, type PageRequest, paged, readPage } from "../pages.ts";
import { refusing } from "../refusals.ts";
import type { ModelRow } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { randomTag } from "../tags.ts";

type LayoutRow = { id: string; definition: string };

interface Source {
  readonly cluster: Cluster;
  readonly stored: ModelRow & { model: Model; fitRevision: string; layoutIds: readonly string[] };
}

/** An option's factors are kept sparse, for the search, and in full, for questions, a column for each node and attribute. */
const BYTES = { perCell: 24, perColumn: 100 };
/** Beside its factors, an option's own objects and its `meta` count as this many more. */
const CELLS_PER_OPTION = 16;

const compiled = createCache<Layout>("layout");
/** The ids of the layouts that questions are about by default. */
const defaults = createCache<string[]>("default layouts");

function cellsOf({ factorCount }: Model, options: number): number {
  return options * (factorCount + CELLS_PER_OPTION);
}

const REVISE = ["update models set layouts_revision = :tag where uid = :uid", countModelChange()];

const PUT = [
  refusing(
    `when (select count(*) from layouts where model_uid = :uid and id != :id) >= ${LIMITS.layouts} then 'full'`,
  ),
  "insert or replace into layouts select uid, :id, :text from models where uid = :uid",
  ...REVISE,
];

/** The definition must have passed `checkLayout`. */
export async function putLayout(
  { cluster, stored: { uid, model } }: Source,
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
  const detail = `A model holds at most ${LIMITS.layouts} layouts. Delete one first.`;
  const full = () => new Problem("too-large", detail);
  await cluster.main.run(PUT, { uid, id, text, tag: randomTag() }, { full });
}

const LISTING = {
  table: "layouts",
  key: "model_uid, id",
  columns: "id, definition",
  bytes: "octet_length(definition)",
};
const ALL = { ...LISTING, where: `model_uid = :uid and ${IS_AFTER}` };
const LISTED = paged({
  ...LISTING,
  where: "model_uid = :uid and id in (select value from json_each(:ids))",
});

function readRows({ cluster, stored: { uid } }: Source, ids: string[]) {
  return readPage<LayoutRow>(cluster.primary, LISTED, {
    uid,
    ids: JSON.stringify(ids),
    limit: ids.length,
  });
}

export async function readLayout(source: Source, id: string): Promise<LayoutDefinition> {
  const [row] = (await readRows(source, [id])).rows;
  if (!row) throw noLayout(id);
  return JSON.parse(row.definition);
}

export async function deleteLayout(source: Source, id: string): Promise<void> {
  await readLayout(source, id);
  const texts = ["delete from layouts where model_uid = :uid and id = :id", ...REVISE];
  await source.cluster.main.run(texts, { uid: source.stored.uid, id, tag: randomTag() });
}

export function listLayouts({ cluster, stored: { uid } }: Source, page: PageRequest) {
  return readPage(cluster.main, paged({ ...ALL, columns: "id", bytes: "0" }), { ...page, uid });
}

/** The values of the options in one page of layouts, which is usually all of them. */
export async function readLayoutValues(cluster: Cluster, uid: string): Promise<Values[]> {
  const rows = await cluster.primary.run<LayoutRow>(paged(ALL), { uid, limit: LIMITS.layouts });
  const options = rows.flatMap(({ definition }) => createTree(JSON.parse(definition).root).options);
  return options.map(({ values }) => values);
}

/** Those of the layouts that exist, in the order of their ids, as far as they fit together. One always does. */
async function loadFitting(source: Source, ids: readonly string[]) {
  const { model, fitRevision, layoutsRevision } = source.stored;
  const keyOf = (id: string): string => `${fitRevision}.${layoutsRevision}/${id}`;
  const known = new Map(ids.toSorted(compareIds).map((id) => [id, compiled.get(keyOf(id))]));
  const found = new Map<string, Layout>();
  let page: Page<LayoutRow> = { rows: [], next: "" };
  let cells = 0;
  for (const [id, kept] of known) {
    if (!kept && page.next !== null && compareIds(id, page.next) > 0)
      page = await readRows(
        source,
        [...known.keys()].filter((each) => !known.get(each) && compareIds(each, id) >= 0),
      );
    const text = page.rows.find((row) => row.id === id)?.definition;
    if (!kept && !text) continue;
    const definition: LayoutDefinition = text && JSON.parse(text);
    const { options, nodes } = kept ?? createTree(definition.root);
    cells += cellsOf(model, options.length);
    if (cells > LIMITS.layoutCells && found.size > 0) return { found, isAll: false };
    const bytes =
      BYTES.perCell * cellsOf(model, options.length) +
      BYTES.perColumn * nodes.length * model.fields.size;
    if (!kept) makeRoom(bytes);
    found.set(id, kept ?? compiled.set(keyOf(id), compileLayout(model, definition), bytes));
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
