// A model with all that learning needs of it: its scales and its population.
import { and, eq, sql } from "drizzle-orm";
import { type Population, withPopulation } from "../../learn/population/population.ts";
import { ALGORITHM_VERSION } from "../../learn/solve.ts";
import { MEGABYTE } from "../../limits.ts";
import { createModel, type Model } from "../../model/model.ts";
import { type Scales, scalesOf } from "../../model/scales.ts";
import { type ModelRow, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { hash } from "../tags.ts";
import { readLayoutValues } from "./layouts.ts";
import { loadCatalog, positionOf, rememberPages } from "./load.ts";
import {
  type Head,
  type LogPage,
  selectHead,
  selectPages,
  selectPopulation,
  type Which,
} from "./model-rows.ts";

export interface StoredModel extends ModelRow {
  readonly scales: Scales;
  /** With the population as its prior. */
  readonly model: Model;
  /** With the definition's own. */
  readonly ownModel: Model;
  readonly population: Population | null;
  /** Changes with all that a user's fit depends on, beside their answers. */
  readonly fitRevision: string;
  /** The first few, which questions are about by default. */
  readonly layoutIds: readonly string[];
  /** The model's change count. */
  readonly changes: number;
  readonly bytes: number;
}

/** Roughly a factor's lookup tables and its row in two covariances. */
const BYTES_PER_FACTOR = 4096;
const BYTES_PER_CHARACTER = 3;
const REVISION_LENGTH = 16;
/** A small catalog, or a small change to any, comes in the batch that reads its model. */
const SMALL_LOG = MEGABYTE / 4;

/** Changes with the definition, the items and the layouts. */
export function contentsRevision({ revision, itemsRevision, layoutsRevision }: ModelRow): string {
  return `${revision}.${itemsRevision}.${layoutsRevision}`;
}

/** Whoever reads a model first after a change works them out. That is usually the writer. */
async function currentScales(
  cluster: Cluster,
  row: ModelRow,
  hasLayouts: boolean,
): Promise<Scales> {
  const scalesFor = `${contentsRevision(row)}.${ALGORITHM_VERSION}`;
  if (row.scales && row.scalesFor === scalesFor) return row.scales;
  const layoutValues = hasLayouts ? await readLayoutValues(cluster.primary, row.uid) : [];
  const catalog = await loadCatalog({ cluster, stored: row });
  const scales = scalesOf(catalog, layoutValues);
  const isUnchanged = sql`revision || '.' || items_revision || '.' || layouts_revision = ${contentsRevision(row)}`;
  await cluster.main
    .update(models)
    .set({ scales, scalesFor })
    .where(and(eq(models.uid, row.uid), isUnchanged));
  return scales;
}

/** The queries for a model, less what `known` has of it, and what makes the model from their rows. */
export function prepareModel(cluster: Cluster, which: Which, known?: StoredModel) {
  const last = positionOf(known);
  const params = {
    ...which,
    ...last,
    bytes: SMALL_LOG,
    ifAll: 1,
    known: known?.populationId ?? null,
  };
  const queries = [selectHead(params), selectPopulation(params), selectPages(params)] as const;
  const finish = async (
    [head]: Head[],
    parts: { text: string }[],
    pages: LogPage[],
  ): Promise<StoredModel | undefined> => {
    if (!head) return undefined;
    const definition =
      known?.revision === head.revision ? known.definition : JSON.parse(head.definition);
    const row = { ...head, definition, scales: JSON.parse(head.scales ?? "null") };
    const layoutIds: string[] = JSON.parse(head.layoutIds);
    rememberPages(row, last, head, pages);
    const scales = await currentScales(cluster, row, layoutIds.length > 0);
    const fitRevision = hash(JSON.stringify([row.revision, scales, row.populationId])).slice(
      0,
      REVISION_LENGTH,
    );
    if (known?.fitRevision === fitRevision) return { ...known, ...row, scales, layoutIds };
    const text = parts.map((part) => part.text).join("");
    const kept = row.populationId === null ? undefined : known;
    const population = text ? JSON.parse(text) : (kept?.population ?? null);
    const ownModel = createModel(row.definition, scales);
    const own = BYTES_PER_FACTOR * ownModel.factorCount + BYTES_PER_CHARACTER * text.length;
    const bytes = text ? own : Math.max(own, kept?.bytes ?? 0);
    const model = withPopulation(ownModel, population);
    return { ...row, scales, layoutIds, fitRevision, population, ownModel, model, bytes };
  };
  return { queries, finish };
}

/** For work that has no key. */
export async function readModel(cluster: Cluster, uid: string): Promise<StoredModel | undefined> {
  const { queries, finish } = prepareModel(cluster, { uid, keyHash: null, modelId: null });
  return finish(...(await cluster.connection.run([], ...queries)));
}
