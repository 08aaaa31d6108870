// What the header and the views share about the project.
import { signal } from "@preact/signals";
import type { Model } from "../../../lib/client/index.ts";
import { MODEL, PAGE } from "./routes.ts";
import { call } from "./session.ts";

export const models = signal<readonly Model[]>([]);

export async function loadModels(): Promise<readonly Model[]> {
  const all: Model[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const query: { limit: number; cursor: string } = { limit: PAGE, cursor };
    const page = await call("GET /v1/models", { query });
    all.push(...page.models);
    cursor = page.next;
  }
  models.value = all;
  return all;
}

export async function listLayouts(model: string): Promise<string[]> {
  const { layouts } = await call(`GET ${MODEL}/layouts`, { path: { model } });
  return layouts.map(({ id }) => id);
}
