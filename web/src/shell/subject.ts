// Which model a view is about.
import type { Model } from "../../../lib/client/index.ts";
import type { View } from "./route.ts";

/** A model with no catalog is there for its layouts. The list of models tells no more than that. */
export function suits(view: View, model: Model): boolean {
  return (view === "layouts") === (model.itemCount === 0);
}

/** The last one that suited each kind of view, so that a visit to Layouts does not lose it. */
const lastUsed = new Map<boolean, string>();

export function pickModel(view: View, models: readonly Model[], named?: string): Model | undefined {
  const find = (id?: string): Model | undefined => models.find((model) => model.id === id);
  const model = named
    ? find(named)
    : (find(lastUsed.get(view === "layouts")) ??
      models.find((each) => suits(view, each)) ??
      models[0]);
  if (model) lastUsed.set(model.itemCount === 0, model.id);
  return model;
}
