// What the header and the views share about the project.
import { signal } from "@preact/signals";
import type { Model, ModelInput } from "../../../lib/client/index.ts";
import { MODEL, PAGE } from "./routes.ts";
import { act, call, key } from "./session.ts";

export const models = signal<readonly Model[]>([]);

key.subscribe(() => {
  models.value = [];
});

/** A model that has not changed stays the same object, so the view of it is not built again. */
export async function loadModels(): Promise<readonly Model[]> {
  const all: Model[] = [];
  for (let cursor: string | null = ""; cursor !== null; ) {
    const query: { limit: number; cursor: string } = { limit: PAGE, cursor };
    const page = await call("GET /v1/models", { query });
    all.push(...page.models);
    cursor = page.next;
  }
  const known = new Map(models.value.map((model) => [JSON.stringify(model), model]));
  models.value = all.map((model) => known.get(JSON.stringify(model)) ?? model);
  return models.value;
}

let lastChange: Promise<unknown> = Promise.resolve();

/** Each change starts from the model as it then is, so that none puts back what another changed. */
export function changeModel(
  model: string,
  title: string,
  change: (now: ModelInput) => Partial<ModelInput>,
): Promise<void> {
  const changed = lastChange.then(async () => {
    const { id, itemCount, scales, ...now } = await call(`GET ${MODEL}`, { path: { model } });
    await act(title, `PUT ${MODEL}`, { path: { model }, body: { ...now, ...change(now) } });
  });
  lastChange = changed.catch(() => {});
  // After a refusal too, so that the controls go back to what is stored.
  return changed.finally(loadModels);
}

export async function listLayouts(model: string): Promise<string[]> {
  const { layouts } = await call(`GET ${MODEL}/layouts`, { path: { model } });
  return layouts.map(({ id }) => id);
}
