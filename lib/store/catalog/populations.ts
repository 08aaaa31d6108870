// What is known of a model's users as a whole: the one population prior that they all follow, and the
// last reports on them. No report tells of fewer than ten.
import { eq, sql } from "drizzle-orm";
import type { Segmentation } from "../../evaluate/segments.ts";
import type { Population } from "../../learn/population/population.ts";
import type { Evaluation } from "../../stages/evaluation.ts";
import { countModelChange } from "../guard.ts";
import { type Query, query } from "../query.ts";
import { type ModelRow, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { hash } from "../tags.ts";

const ID_LENGTH = 24;
/** At up to four bytes a character, a part is within D1's 2 MB a row. */
const PARTS = /.{1,400000}/gsu;

function inParts(insert: string, values: object, whole: string): Query[] {
  return (whole.match(PARTS) ?? []).map((text, part) => query(insert, { ...values, part, text }));
}

const IS_UNCHANGED =
  "uid = :uid and population_id is :populationId and definition -> 'prior' is :presets";

/** It takes effect only if the model's presets and its population are still those that the fit began with. */
export async function savePopulation(
  { main }: Cluster,
  { uid, definition, populationId }: ModelRow,
  population: Population,
  activity: number,
): Promise<void> {
  const text = JSON.stringify(population);
  // Named by its content, so that fitting the same evidence again keeps every user's cache.
  const id = hash(text).slice(0, ID_LENGTH);
  const values = { uid, populationId, presets: JSON.stringify(definition.prior), id, activity };
  const open = `from models where ${IS_UNCHANGED}`;
  const naming = `update models set population_id = :id, fitted_at = :now, activity = :activity where ${IS_UNCHANGED}`;
  await main.runEach([naming, countModelChange()], values, [
    query(`delete from populations where model_uid = (select uid ${open})`, values),
    ...inParts(`insert into populations select uid, :part, :text ${open}`, values, text),
  ]);
}

/** Users follow the model's own prior again. */
export const DROP_POPULATION = [
  "update models set population_id = null, fitted_at = null where uid = :uid",
  "delete from populations where model_uid = :uid",
  countModelChange(),
];

export async function dropPopulation({ main }: Cluster, uid: string): Promise<void> {
  await main.run(DROP_POPULATION, { uid });
}

/** The models that the cron has left alone for longest. */
export function dueModels({ db }: Cluster, limit: number) {
  const { projectId, uid, fittedAt, activity } = models;
  return db
    .select({ projectId, uid, fittedAt, activity })
    .from(models)
    .where(sql`${models.definition} ->> 'autoRefit' is not 0`)
    .orderBy(models.checkedAt)
    .limit(limit);
}

export async function markChecked({ db }: Cluster, uid: string, time: number): Promise<void> {
  await db.update(models).set({ checkedAt: time }).where(eq(models.uid, uid));
}

interface Reports {
  readonly evaluation: Evaluation;
  /** With what they were found from, which tells when to look again. */
  readonly segments: Segmentation & { readonly revision: string; readonly activity: number };
}

export type Report<Kind extends keyof Reports> = Reports[Kind] & { readonly madeAt: number };

const REPORT = "from reports where model_uid = :uid and kind = :kind";

/** Nothing is stored for a model that has been deleted meanwhile. */
export async function saveReport<Kind extends keyof Reports>(
  { main }: Cluster,
  uid: string,
  kind: Kind,
  content: Reports[Kind],
): Promise<Report<Kind>> {
  const report = { ...content, madeAt: Date.now() };
  const insert = "insert into reports select uid, :kind, :part, :text from models where uid = :uid";
  const parts = inParts(insert, { uid, kind }, JSON.stringify(report));
  await main.batch([query(`delete ${REPORT}`, { uid, kind }), ...parts]);
  return report;
}

export async function readReport<Kind extends keyof Reports>(
  { main }: Cluster,
  uid: string,
  kind: Kind,
): Promise<Report<Kind> | undefined> {
  const parts = await main.run<{ text: string }>(`select text ${REPORT} order by part`, {
    uid,
    kind,
  });
  return parts.length > 0 ? JSON.parse(parts.map(({ text }) => text).join("")) : undefined;
}
