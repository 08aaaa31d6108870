// What the header and the views share about the project.
import { signal } from "@preact/signals";
import type { Model } from "../../../lib/client/index.ts";
import { MODEL, PAGE } from "./routes.ts";
import { call } from "./session.ts";

export const models = signal<readonly Model[]>([]);

/** One page holds as many models as a project may have. */
export async function loadModels(): Promise<readonly Model[]> {
  models.value = (await call("GET /v1/models", { query: { limit: PAGE } })).models;
  return models.value;
}

export async function listLayouts(model: string): Promise<string[]> {
  const { layouts } = await call(`GET ${MODEL}/layouts`, { path: { model } });
  return layouts.map(({ id }) => id);
}
