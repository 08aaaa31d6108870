import type { Context } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { sumTotals, type WholeOption } from "../model/totals.ts";
import { knownValues } from "../model/values.ts";
import { readChoices } from "./choices.ts";
import type { Layout } from "./layout.ts";
import type { Rendering } from "./render.ts";
import { decisionOfNode } from "./tree.ts";

/** The whole-screen comparison that follows a local one (ARNAULD, Figure 2b). */
export interface FollowUp {
  readonly options: (WholeOption & { readonly meta: Rendering })[];
  readonly differences: string[];
  /** The nodes that the two renderings differ in. */
  readonly nodes: string[];
  readonly context?: Context;
}

function totalsOf(model: Model, layout: Layout, { choices }: Rendering) {
  const parts = readChoices(layout, choices, []).map((option) => ({
    values: knownValues(model, layout.options[option].values),
    count: layout.traceWeights[layout.owners[option]],
  }));
  return sumTotals(model, parts);
}

/** Compares the screens that two options of a node lead to, if they differ beyond it and its group. */
export function toFollowUp(
  model: Model,
  layout: Layout,
  node: string,
  [first, second]: readonly (Rendering | undefined)[],
  context: Context | undefined,
): FollowUp | undefined {
  if (!first || !second) return undefined;
  const nodes = Object.keys(first.choices).filter((id) => first.choices[id] !== second.choices[id]);
  const own = decisionOfNode(layout, node);
  if (nodes.every((id) => decisionOfNode(layout, id) === own)) return undefined;
  const options = [first, second].map((meta): FollowUp["options"][number] => ({
    id: meta.choices[node],
    whole: true,
    ...totalsOf(model, layout, meta),
    meta,
  }));
  const totalOf = (side: number, name: string): string =>
    JSON.stringify([options[side].values[name], options[side].counts?.[name]]);
  const differences = [...model.fields.keys()].filter(
    (name) => totalOf(0, name) !== totalOf(1, name),
  );
  return { options, differences, nodes, context };
}
