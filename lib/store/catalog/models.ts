import { and, eq } from "drizzle-orm";
import { stringify } from "safe-stable-stringify";
import { LIMITS } from "../../limits.ts";
import { itemCapacity } from "../../model/catalog.ts";
import type { ModelDefinition } from "../../model/definition.ts";
import { createModel } from "../../model/model.ts";
import { namesDigest } from "../../model/options.ts";
import { Problem, quote } from "../../problem.ts";
import { countModelChange } from "../guard.ts";
import { IS_AFTER, type PageRequest, paged, readPage } from "../pages.ts";
import { columnsOf } from "../query.ts";
import { refusing } from "../refusals.ts";
import { type ModelRow, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { randomTag } from "../tags.ts";
import { DELETE_MODELS } from "../tenants/deletions.ts";
import { DROP_POPULATION } from "./populations.ts";

export function noModel(id: string, mend = "PUT /v1/models/{model} makes one."): Problem {
  return new Problem("not-found", `There is no model ${quote(id)}. ${mend}`);
}

export const MODEL_COLUMNS = columnsOf(models, "models");

/** As those columns give it. */
export type RawModel = Omit<ModelRow, "definition" | "formerNames" | "scales"> & {
  readonly definition: string;
  readonly formerNames: string | null;
  readonly scales: string | null;
};

export function parseModel<Row extends RawModel>(
  row: Row,
  known?: ModelRow,
): Omit<Row, keyof ModelRow> & ModelRow {
  const definition =
    known?.revision === row.revision ? known.definition : JSON.parse(row.definition);
  const formerNames = JSON.parse(row.formerNames ?? "null");
  return { ...row, definition, formerNames, scales: JSON.parse(row.scales ?? "null") };
}

async function findRow(
  { db }: Cluster,
  project: string,
  id: string,
): Promise<ModelRow | undefined> {
  const isModel = and(eq(models.projectId, project), eq(models.id, id));
  return (await db.select().from(models).where(isModel))[0];
}

const IS_MODEL = "project_id = :project and id = :id";

const PUT = [
  refusing(`when (select count(*) from models where project_id = :project and id != :id) >= ${LIMITS.models} then 'full'
    when (select revision not in (coalesce(:replaced, revision), :revision) from models where ${IS_MODEL}) then 'clash'`),
  `insert into models (project_id, id, uid, definition, revision, item_count, catalog_bytes)
   select id, :id, :newUid, :definition, :revision, 0, 0 from projects where id = :project and deleted_at is null
   on conflict (project_id, id) do update set definition = :definition, revision = :revision, former_names = :formerNames`,
  countModelChange(IS_MODEL),
];

const REFUSED = {
  full: () =>
    new Problem("too-large", `A project has at most ${LIMITS.models} models. Delete one first.`),
  clash: () =>
    new Problem("conflict", "The model changed while this file was read. Send it again."),
};

function namesUpTo({ definition, formerNames }: ModelRow): number[] {
  const latest = namesDigest(definition.attributes.map(({ name }) => name));
  return [...new Set([latest, ...(formerNames ?? [])])].slice(0, LIMITS.formerNames);
}

/** Creates or replaces a model. Its items, users and answers stay. With `only`, it replaces no other definition. */
export async function putModel(
  cluster: Cluster,
  project: string,
  id: string,
  definition: ModelDefinition,
  only?: ModelDefinition,
): Promise<void> {
  const previous = await findRow(cluster, project, id);
  // An app may put its model at every start, which should not drop every user's cached weights.
  if (stringify(previous?.definition) === stringify(definition)) return;
  if (only && stringify(previous?.definition) !== stringify(only)) throw REFUSED.clash();
  createModel(definition);
  if (previous && previous.itemCount > itemCapacity(definition)) {
    const detail = `this many can describe ${itemCapacity(definition)} items, and the model has ${previous.itemCount}; use fewer, or delete items`;
    throw new Problem("invalid", detail, ["attributes"]);
  }
  // New presets would count for nothing beside a population that was fitted without them.
  const hasNewPrior = stringify(previous?.definition.prior) !== stringify(definition.prior);
  const tags = {
    uid: previous?.uid,
    replaced: only && previous?.revision,
    newUid: randomTag(),
    revision: randomTag(),
  };
  const values = {
    ...tags,
    project,
    id,
    definition: JSON.stringify(definition),
    formerNames: JSON.stringify(previous ? namesUpTo(previous) : []),
  };
  await cluster.main.run([...PUT, ...(hasNewPrior ? DROP_POPULATION : [])], values, REFUSED);
}

const LISTING = paged({
  table: "models",
  columns: MODEL_COLUMNS,
  key: "project_id, id",
  where: `project_id = :project and ${IS_AFTER}`,
  bytes: "octet_length(definition)",
});

export async function listModels({ main }: Cluster, project: string, page: PageRequest) {
  const { rows, next } = await readPage<RawModel>(main, LISTING, { ...page, project });
  return { rows: rows.map((row) => parseModel(row)), next };
}

/** Its rows are left for `sweep`. */
export async function deleteModel(cluster: Cluster, project: string, id: string): Promise<void> {
  const found = await findRow(cluster, project, id);
  if (!found) throw noModel(id);
  await cluster.main.run(DELETE_MODELS, { project, uid: found.uid });
}
