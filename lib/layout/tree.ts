import { type Path, Problem, quote } from "../problem.ts";
import type { LayoutNode, LayoutOption } from "./definition.ts";

/** One free choice: a group, or a node that is in none. */
export interface Decision {
  readonly members: readonly number[];
  /** Each alternative gives an option for each member, in the order of `members`. */
  readonly alternatives: readonly (readonly number[])[];
}

/** A layout's nodes and options, numbered in reading order: a parent comes before its children. */
export interface Tree {
  readonly nodes: readonly LayoutNode[];
  readonly indexOf: ReadonlyMap<string, number>;
  /** The root's is -1. */
  readonly parents: readonly number[];
  readonly children: readonly (readonly number[])[];
  readonly options: readonly LayoutOption[];
  /** Per option, its node. */
  readonly owners: readonly number[];
  /** A node's options run from its entry here up to the next node's. */
  readonly firstOption: readonly number[];
  readonly decisions: readonly Decision[];
  /** Per node. */
  readonly decisionOf: readonly number[];
}

type Shape = Omit<Tree, "decisions" | "decisionOf">;

/** Where a node sits in the definition. */
export function pathOf(tree: Pick<Tree, "parents" | "children">, node: number): Path {
  const parent = tree.parents[node];
  if (parent < 0) return ["root"];
  return [...pathOf(tree, parent), "children", tree.children[parent].indexOf(node)];
}

/** The number of the decision that a node belongs to, if the tree has that node. */
export function decisionOfNode(tree: Tree, id: string): number | undefined {
  return tree.decisionOf[tree.indexOf.get(id) ?? -1];
}

/** The number of a node's option, or -1. */
export function findOption(tree: Shape, node: number, id: unknown): number {
  const position = tree.nodes[node].options.findIndex((option) => option.id === id);
  return position < 0 ? -1 : tree.firstOption[node] + position;
}

/** The decision with only the alternative that gives a node this option, if it has one. */
export function holdTo(
  { members, alternatives }: Decision,
  node: number,
  option: number,
): Decision | undefined {
  const place = members.indexOf(node);
  const kept = alternatives.filter((options) => options[place] === option);
  return kept.length > 0 ? { members, alternatives: kept } : undefined;
}

function flatten(root: LayoutNode): Shape {
  const nodes: LayoutNode[] = [];
  const parents: number[] = [];
  const children: number[][] = [];
  const options: LayoutOption[] = [];
  const owners: number[] = [];
  const firstOption = [0];
  const indexOf = new Map<string, number>();
  const visit = (node: LayoutNode, parent: number): void => {
    const index = nodes.push(node) - 1;
    parents.push(parent);
    children.push([]);
    if (parent >= 0) children[parent].push(index);
    if (indexOf.has(node.id)) {
      const detail = `${quote(node.id)} is used twice; give each node its own id`;
      throw new Problem("invalid", detail, [...pathOf({ parents, children }, index), "id"]);
    }
    indexOf.set(node.id, index);
    for (const option of node.options) {
      options.push(option);
      owners.push(index);
    }
    firstOption.push(options.length);
    for (const child of node.children ?? []) visit(child, index);
  };
  visit(root, -1);
  return { nodes, indexOf, parents, children, options, owners, firstOption };
}

function checkOptions(shape: Shape, node: number): void {
  shape.nodes[node].options.forEach(({ id, arrange }, position) => {
    const refuse = (detail: string, field: string): Problem =>
      new Problem("invalid", detail, [...pathOf(shape, node), "options", position, field]);
    if (findOption(shape, node, id) < shape.firstOption[node] + position) {
      throw refuse(`${quote(id)} is used twice in this node; give each option its own id`, "id");
    }
    if (!arrange && shape.children[node].length > 0) {
      throw refuse('is missing; a node with children needs "row", "column" or "stack"', "arrange");
    }
  });
}

/** A group can take only the options that all its members have. */
function toDecision(shape: Shape, members: readonly number[]): Decision {
  let shared = shape.nodes[members[0]].options;
  for (const member of members.slice(1)) {
    shared = shared.filter(({ id }) => findOption(shape, member, id) >= 0);
    if (shared.length === 0) {
      const detail = `the nodes of ${quote(shape.nodes[member].group)} share no option id; give them one, or take this node out of the group`;
      throw new Problem("invalid", detail, [...pathOf(shape, member), "group"]);
    }
  }
  const alternatives = shared.map(({ id }) => members.map((node) => findOption(shape, node, id)));
  return { members, alternatives };
}

/** Refuses a tree that no screen and no model could make sense of. */
export function createTree(root: LayoutNode): Tree {
  const shape = flatten(root);
  const memberships = new Map<string | number, number[]>();
  shape.nodes.forEach(({ group }, node) => {
    checkOptions(shape, node);
    const members = memberships.get(group ?? node) ?? [];
    memberships.set(group ?? node, members);
    members.push(node);
  });
  const decisions = [...memberships.values()].map((members) => toDecision(shape, members));
  const decisionOf = shape.nodes.map(() => 0);
  decisions.forEach(({ members }, decision) => {
    for (const member of members) decisionOf[member] = decision;
  });
  return { ...shape, decisions, decisionOf };
}
