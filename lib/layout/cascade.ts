import type { Vector } from "../math/vector.ts";
import type { Context } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { sumTotals, type WholeOption } from "../model/totals.ts";
import { knownValues } from "../model/values.ts";
import { Problem } from "../problem.ts";
import { readChoices } from "./choices.ts";
import { inContext, type Layout } from "./layout.ts";
import { type Rendering, type RenderRequest, render } from "./render.ts";
import type { Work } from "./search/work.ts";

/** One node taking either of two options. */
export interface Change extends RenderRequest {
  readonly node: string;
  readonly between: readonly string[];
  readonly context?: Context;
}

/** The whole-screen comparison that follows a local one (ARNAULD, Figure 2b). */
export interface FollowUp {
  readonly options: (WholeOption & { readonly meta: Rendering })[];
  readonly differences: string[];
  /** The nodes that the two renderings differ in. */
  readonly nodes: string[];
  readonly context?: Context;
}

/** For a rendering that is only an aid, whose failure must not fail the request. */
export function tryRender(...parameters: Parameters<typeof render>): Rendering | undefined {
  try {
    return render(...parameters);
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

function toWholeOption(
  model: Model,
  layout: Layout,
  id: string,
  rendering: Rendering,
): FollowUp["options"][number] {
  const parts = readChoices(layout, rendering.choices, []).map((option) => ({
    values: knownValues(model, layout.options[option].values),
    count: layout.traceWeights[layout.owners[option]],
  }));
  return { id, whole: true, ...sumTotals(model, parts), meta: rendering };
}

/** The best rendering with each option, if both fit and they differ beyond the node and its group. */
export function findFollowUp(
  model: Model,
  layout: Layout,
  weights: Vector,
  change: Change,
  work: Work,
): FollowUp | undefined {
  const decisionOf = (id: string): number => layout.decisionOf[layout.indexOf.get(id) ?? -1];
  const isElsewhere = (id: string): boolean => decisionOf(id) !== decisionOf(change.node);
  const otherPins = Object.entries(change.pins ?? {}).filter(([id]) => isElsewhere(id));
  const scaled = weights.map((weight) => weight * model.prior.unit);
  const situated = inContext(model, layout, change.context);
  const [first, second] = change.between.map((option) => {
    const pins = Object.fromEntries([...otherPins, [change.node, option]]);
    return tryRender(situated, scaled, { screen: change.screen, pins }, work);
  });
  if (!first || !second) return undefined;
  const nodes = Object.keys(first.choices).filter((id) => first.choices[id] !== second.choices[id]);
  if (!nodes.some(isElsewhere)) return undefined;
  const options = [first, second].map((rendering, side) =>
    toWholeOption(model, layout, change.between[side], rendering),
  );
  const totalOf = (side: number, name: string): string =>
    JSON.stringify([options[side].values[name], options[side].counts?.[name]]);
  const differences = [...model.fields.keys()].filter(
    (name) => totalOf(0, name) !== totalOf(1, name),
  );
  return { options, differences, nodes, context: change.context };
}
