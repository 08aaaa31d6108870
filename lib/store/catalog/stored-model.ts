// A model with all that learning needs of it: its scales and its population.
import { type Population, withPopulation } from "../../learn/population/population.ts";
import { ALGORITHM_VERSION } from "../../learn/solve.ts";
import { LIMITS, MEGABYTE } from "../../limits.ts";
import { createModel, type Model } from "../../model/model.ts";
import { type Scales, scalesOf } from "../../model/scales.ts";
import type { ModelRow } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { hash } from "../tags.ts";
import { readLayoutValues } from "./layouts.ts";
import {
  type LogHead,
  type LogPage,
  loadCatalog,
  positionOf,
  RESUMED,
  rememberPages,
  selectPages,
} from "./load.ts";
import { MODEL_COLUMNS, parseModel, type RawModel } from "./models.ts";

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

const SAVE_SCALES = `update models set scales = :scales, scales_for = :scalesFor
  where uid = :uid and revision || '.' || items_revision || '.' || layouts_revision = :contents`;

/** Whoever reads a model first after a change works them out. That is usually the writer. */
async function currentScales(cluster: Cluster, row: ModelRow, hasLayouts: boolean) {
  const [{ uid }, contents] = [row, contentsRevision(row)];
  const scalesFor = `${contents}.${ALGORITHM_VERSION}`;
  if (row.scales && row.scalesFor === scalesFor) return row.scales;
  const layoutValues = hasLayouts ? await readLayoutValues(cluster, uid) : [];
  const scales = scalesOf(await loadCatalog({ cluster, stored: row }), layoutValues);
  await cluster.main.run(SAVE_SCALES, { uid, contents, scalesFor, scales: JSON.stringify(scales) });
  return scales;
}

const UID = `coalesce(:uid, (select uid from keys join models using (project_id)
  where hash = :keyHash and revoked_at is null and id = :modelId))`;

/** The model's row, and what an isolate lacks of its population and of its items' log. */
const READ = [
  `select ${MODEL_COLUMNS}, ${RESUMED} resumed,
     coalesce((select count from change_counts where project_id = models.project_id and model_uid = uid), 0) changes,
     (select json_group_array(id) from (
       select id from layouts where model_uid = uid order by id limit ${LIMITS.layoutsPerRequest})) layoutIds
   from models where uid = ${UID}`,
  `select text from populations where model_uid = (
     select uid from models where uid = ${UID} and population_id is not :knownPopulation) order by part`,
  selectPages(UID),
];

type Head = RawModel & LogHead & { changes: number; layoutIds: string };

/** One round trip, unless the model has just changed. `others` are read in it too, and their rows follow. */
export async function readModel<Others extends unknown[] = []>(
  cluster: Cluster,
  which: { uid: string } | { keyHash: string; modelId: string },
  known?: StoredModel,
  others: string[] = [],
) {
  const last = positionOf(known);
  const values = {
    ...which,
    ...last,
    bytes: SMALL_LOG,
    ifAll: true,
    knownPopulation: known?.populationId,
  };
  const [[head], parts, pages, ...rest] = await cluster.main.runEach<
    [Head, { text: string }, LogPage, ...Others]
  >([...READ, ...others], values);
  if (!head) return [undefined, ...rest] as const;
  const row = { ...parseModel(head, known), layoutIds: JSON.parse(head.layoutIds) as string[] };
  rememberPages(row, last, head, pages);
  const scales = await currentScales(cluster, row, row.layoutIds.length > 0);
  const text = parts.map((part) => part.text).join("");
  return [complete({ ...row, scales }, text, known), ...rest] as const;
}

/** `text` is the population, unless there is none or `known` has it. */
function complete(
  row: ModelRow & Pick<StoredModel, "scales" | "layoutIds" | "changes">,
  text: string,
  known?: StoredModel,
): StoredModel {
  const { revision, scales, populationId } = row;
  const fitRevision = hash(JSON.stringify([revision, scales, populationId])).slice(
    0,
    REVISION_LENGTH,
  );
  if (known?.fitRevision === fitRevision) return { ...known, ...row };
  const kept = populationId === null ? undefined : known;
  const population = text ? JSON.parse(text) : (kept?.population ?? null);
  const ownModel = createModel(row.definition, scales);
  const own = BYTES_PER_FACTOR * ownModel.factorCount + BYTES_PER_CHARACTER * text.length;
  const bytes = text ? own : Math.max(own, kept?.bytes ?? 0);
  const model = withPopulation(ownModel, population);
  return { ...row, fitRevision, population, ownModel, model, bytes };
}
