// What to do with a file, and the requests that check it and import it.
import type { Model, Upserted } from "../../../lib/client/index.ts";
import { loadModels, models } from "../api/project.ts";
import { MODEL } from "../api/routes.ts";
import { act, call } from "../api/session.ts";
import type { Attribute } from "../text/values.ts";
import { type OnProgress, uploader } from "./upload.ts";

export type Kind = "catalog" | "study";
/** The import's query. */
export type Options = Readonly<Record<string, string | string[] | undefined>>;

export interface Plan {
  readonly kind: Kind;
  readonly model: string;
  readonly options: Options;
  /** A file cannot say which end of an attribute is better, so the user does. */
  readonly directions: readonly [attribute: string, better: Attribute["better"]][];
  /** What the user has set, and so is no longer guessed. */
  readonly stated: readonly ("kind" | "model")[];
  /** The model that an import of this file began to make. After a failure it is still a new one. */
  readonly begun?: string;
}

export type Report = Omit<Upserted, "total" | "updated"> & {
  updated?: number;
  users?: number;
  answers?: number;
};

const ROUTES = { catalog: `POST ${MODEL}/items`, study: `POST ${MODEL}/answers` } as const;

function exists(model: string): boolean {
  return models.value.some(({ id }) => id === model);
}

export function isNew({ model, begun }: Plan): boolean {
  return model === begun || !exists(model);
}

function stemOf(fileName: string): string {
  const words = fileName
    .replace(/\.[^.]*$/, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join("-").slice(0, 100) ?? "catalog";
}

export function freeName(fileName: string): string {
  const stem = stemOf(fileName);
  let name = stem;
  for (let copy = 2; exists(name); copy++) name = `${stem}-${copy}`;
  return name;
}

/** A model that this file may have been imported into before: one with the same attributes. */
export function twinOf(fileName: string, { attributes = [] }: Report): Model | undefined {
  const namesIn = (all: Attribute[]): string => JSON.stringify(all.map(({ name }) => name).sort());
  const alike = models.value.filter((model) => namesIn(model.attributes) === namesIn(attributes));
  const namesake = alike.find(({ id }) => id === stemOf(fileName));
  return namesake ?? (attributes.length > 0 ? alike[0] : undefined);
}

/** A better plan, if the check suggests one. Answers are billed, so a study goes where it counts once. */
export function revise(fileName: string, plan: Plan, report: Report): Plan | undefined {
  const looksLikeStudy = report.problems?.some(({ message }) => /looks like a study/.test(message));
  if (plan.kind === "catalog")
    return looksLikeStudy && !plan.stated.includes("kind") ? { ...plan, kind: "study" } : undefined;
  const twin = !plan.stated.includes("model") && !exists(plan.model) && twinOf(fileName, report);
  return twin ? { ...plan, model: twin.id } : undefined;
}

export function withDirections({ directions }: Plan, attributes: Attribute[] = []): Attribute[] {
  const better = new Map(directions);
  return attributes.map((each) =>
    each.type === "number" || each.type === "boolean"
      ? { ...each, better: better.get(each.name) }
      : each,
  );
}

export function checkFile(csv: File, plan: Plan, onProgress: OnProgress): Promise<Report> {
  const model = isNew(plan) ? freeName(csv.name) : plan.model;
  const input = { path: { model }, query: { ...plan.options, dryRun: true }, csv };
  return call(ROUTES[plan.kind], input, uploader(onProgress));
}

/**
 * The model goes first, so that it is as shown however the import ends, and so that a study's
 * population is fitted with its better ends.
 */
export async function importFile(
  csv: File,
  plan: Plan,
  checked: Report,
  onProgress: OnProgress,
): Promise<Report> {
  const path = { model: plan.model };
  if (plan.begun === plan.model) {
    const body = { attributes: withDirections(plan, checked.attributes) };
    await act("Set up the model", `PUT ${MODEL}`, { path, body });
  }
  const input = { path, query: plan.options, csv };
  const report = await act(`Import a ${plan.kind}`, ROUTES[plan.kind], input, uploader(onProgress));
  await loadModels();
  return report;
}
