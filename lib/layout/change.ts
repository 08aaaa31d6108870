// What one node's change does to a screen, found without searching the whole layout again.
import type { Vector } from "../math/vector.ts";
import { applyPins } from "./choices.ts";
import type { LayoutNode } from "./definition.ts";
import { type Layout, scoreOptions } from "./layout.ts";
import { type Rendering, toRendering } from "./render.ts";
import { bestPicks } from "./search/goals.ts";
import type { Work } from "./search/work.ts";
import { createTree, findOption } from "./tree.ts";

/** More would slow each question, and give the user more differences to weigh. */
const NEIGHBOURS = 32;

/** The node's group, the containers around it, and the nodes nearest it in reading order. */
function freeNodes({ nodes, decisions, decisionOf, parents }: Layout, node: number): Set<number> {
  const first = Math.max(0, Math.min(node - NEIGHBOURS / 2, nodes.length - NEIGHBOURS));
  const near = new Set(Array.from({ length: NEIGHBOURS }, (_, offset) => first + offset));
  for (let above = node; above >= 0; above = parents[above]) near.add(above);
  const isFree = (members: readonly number[], decision: number): boolean =>
    decision === decisionOf[node] || members.every((member) => near.has(member));
  return new Set(decisions.flatMap(({ members }, at) => (isFree(members, at) ? members : [])));
}

/** The layout with every other node as it is now, and each subtree of such nodes as one block. */
function freeze(layout: Layout, present: Rendering, free: ReadonlySet<number>): LayoutNode {
  const holdsFree = new Set<number>();
  for (const node of free)
    for (let above = node; above >= 0; above = layout.parents[above]) holdsFree.add(above);
  const visit = (node: number): LayoutNode => {
    const { id, options, group } = layout.nodes[node];
    const option = layout.options[findOption(layout, node, present.choices[id])];
    const { width, height } = present.boxes[id];
    if (!holdsFree.has(node)) return { id, options: [{ ...option, width, height }] };
    const children = layout.children[node].map(visit);
    return free.has(node) ? { id, options, group, children } : { id, options: [option], children };
  };
  return visit(0);
}

/**
 * The best rendering with this option in which only the node's neighbours differ from the `present`
 * one, if any fits. In a small layout, every node is a neighbour.
 */
export function renderChange(
  layout: Layout,
  weights: Vector,
  present: Rendering,
  { node, option }: { node: string; option: string },
  work: Work,
): Rendering | undefined {
  if (present.choices[node] === option) return present;
  const { screen, indexOf } = layout;
  const tree = createTree(freeze(layout, present, freeNodes(layout, indexOf.get(node) as number)));
  const originals = tree.options.map(({ id }, at) =>
    findOption(layout, indexOf.get(tree.nodes[tree.owners[at]].id) as number, id),
  );
  const all = scoreOptions(layout, weights);
  const scores = Float64Array.from(originals, (original) => all[original]);
  const decisions = applyPins(tree, { [node]: option });
  const changed = bestPicks({ tree, decisions, scores, screen, work });
  if (!changed) return undefined;
  const picks = Int32Array.from(layout.nodes, ({ id }, at) =>
    findOption(layout, at, present.choices[id]),
  );
  for (const pick of changed) picks[layout.owners[originals[pick]]] = originals[pick];
  return toRendering(layout, picks, all, screen);
}
