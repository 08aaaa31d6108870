// What to do with a file, and the requests that check it and import it.
import type { Input, Upserted } from "../../../lib/client/index.ts";
import { loadModels, models } from "../api/project.ts";
import { MODEL } from "../api/routes.ts";
import { act, call } from "../api/session.ts";
import type { Attribute } from "../text/values.ts";
import { type OnProgress, uploader } from "./upload.ts";

type CatalogQuery = NonNullable<Input<`POST ${typeof MODEL}/items`>["query"]>;

export interface Plan {
  readonly kind: "catalog" | "study";
  readonly model: string;
  readonly options: Pick<CatalogQuery, "delimiter" | "decimal" | "missing" | "encoding"> & {
    readonly ignore?: string[];
    readonly categories?: string[];
  };
}

export type Report = Omit<Upserted, "total" | "updated"> & { users?: number; answers?: number };
/** By attribute. A file cannot say which end is better, so the user does. */
export type Directions = ReadonlyMap<string, Attribute["better"]>;

const ROUTES = { catalog: `POST ${MODEL}/items`, study: `POST ${MODEL}/answers` } as const;

export function isTaken(model: string): boolean {
  return models.value.some(({ id }) => id === model);
}

/** A free name, so that dropping a file never changes a model by accident. */
export function nameFor(file: File): string {
  const words = file.name
    .replace(/\.[^.]*$/, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  const stem = words?.join("-").slice(0, 100) ?? "catalog";
  let name = stem;
  for (let copy = 2; isTaken(name); copy++) name = `${stem}-${copy}`;
  return name;
}

export function checkFile(csv: File, plan: Plan, onProgress: OnProgress): Promise<Report> {
  const input = { path: { model: plan.model }, query: { ...plan.options, dryRun: true }, csv };
  return call(ROUTES[plan.kind], input, uploader(onProgress));
}

export async function importFile(
  csv: File,
  plan: Plan,
  directions: Directions,
  onProgress: OnProgress,
): Promise<Report> {
  const path = { model: plan.model };
  const isNew = !(await loadModels()).some(({ id }) => id === plan.model);
  const input = { path, query: { ...plan.options, createModel: true }, csv };
  const report: Report = await act(
    `Import a ${plan.kind}`,
    ROUTES[plan.kind],
    input,
    uploader(onProgress),
  );
  if (isNew && report.attributes) {
    const attributes = report.attributes.map((each) => ({
      ...each,
      better: each.type === "category" ? undefined : directions.get(each.name),
    }));
    // The Bayesian learner needs fewer answers from people, who slip.
    await act("Set up the model", `PUT ${MODEL}`, {
      path,
      body: { learner: "bayesian", attributes },
    });
  }
  await loadModels();
  return report;
}
