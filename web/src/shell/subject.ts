// Which model a view is about.
import type { Model } from "../../../lib/client/index.ts";
import { kept } from "../api/storage.ts";
import { isReader } from "../tune/sample.tsx";
import type { View } from "./route.ts";

/** Where a model's options come from. */
export function sourceOf({ itemCount, scales }: Model): "items" | "layouts" | "ranges" {
  if (scales?.source === "layouts") return "layouts";
  return itemCount > 0 ? "items" : "ranges";
}

const hasItems = (model: Model): boolean => sourceOf(model) === "items";

/** The views that are not listed take any model. */
const SUITS: Partial<Record<View, (model: Model) => boolean>> = {
  ask: hasItems,
  compare: hasItems,
  layouts: (model) => sourceOf(model) === "layouts",
  // A study has ranges too, so another model is tuned only if it is picked.
  tune: (model) => sourceOf(model) === "ranges" && isReader(model.attributes),
};

export function suits(view: View, model: Model): boolean {
  return SUITS[view]?.(model) ?? true;
}

/** The one in the address, or else the last that suits the view. */
export function pickModel(view: View, models: readonly Model[], named?: string): Model | undefined {
  const recent = kept<string[]>(["", "models"], []);
  const find = (id: string): Model[] => models.filter((model) => model.id === id);
  const inOrder = [...recent.peek().flatMap(find), ...models];
  const model = named ? find(named)[0] : (inOrder.find((each) => suits(view, each)) ?? inOrder[0]);
  if (model) recent.value = [...new Set([model.id, ...recent.peek()])];
  return model;
}
