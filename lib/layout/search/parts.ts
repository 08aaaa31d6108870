import type { Arrangement } from "../definition.ts";
import type { Tree } from "../tree.ts";
import { adds } from "./pareto.ts";
import { AXES, type Axis, HEIGHT, WIDTH } from "./points.ts";
import type { Priced } from "./task.ts";

interface Shared {
  readonly index: number;
  readonly nodeCount: number;
  readonly inner: readonly Part[];
  /** The members that it holds of each group that also has some elsewhere. */
  readonly unfinished: ReadonlyMap<number, number>;
  /** The groups that it holds whole, and that no part inside it does. */
  readonly finished: readonly number[];
  /** By axis: no rendering of the part is smaller, and none that is larger can fit. */
  readonly least: [number, number];
  readonly most: [number, number];
}

interface Way {
  readonly option: number;
  readonly size: readonly [number, number];
  readonly cost: number;
  /** The node's children, as this option arranges them. */
  readonly content: Part | undefined;
}

export interface NodePart extends Shared {
  readonly decision: number;
  /** One for each alternative. */
  readonly ways: readonly Way[];
  readonly stacksFirst: readonly Way[];
}

export interface PairPart extends Shared {
  readonly arrange: Arrangement;
}

/** A node with its subtree, or two parts side by side. Many children make a tree of pairs. */
export type Part = NodePart | PairPart;

type Pairing = Part | [Pairing, Pairing];

/** Groups that overlap in a chain would nest pairs, and so the search's calls, without end. */
const DEEPEST_CLUSTER = 5;

const NO_GROUPS: ReadonlyMap<number, number> = new Map();

function halve(items: readonly Pairing[]): Pairing {
  if (items.length === 1) return items[0];
  const middle = items.length >> 1;
  return [halve(items.slice(0, middle)), halve(items.slice(middle))];
}

/** The order of children changes no size, so those that share a group are paired up first. */
function pairUp(children: readonly Part[], decisions: readonly Priced[]): Pairing {
  const holders = new Map<number, number[]>();
  children.forEach(({ unfinished }, child) => {
    for (const group of unfinished.keys()) {
      if (!holders.get(group)?.push(child)) holders.set(group, [child]);
    }
  });
  const clusters = children.map((part, child) => ({
    pairing: part as Pairing,
    held: [child],
    depth: 0,
  }));
  const smallestFirst = [...holders].sort(
    ([left], [right]) => decisions[left].members.length - decisions[right].members.length,
  );
  for (const [, holding] of smallestFirst) {
    const gathered = [...new Set(holding.map((child) => clusters[child]))];
    const deepest = Math.max(...gathered.map((cluster) => cluster.depth));
    const depth = deepest + Math.ceil(Math.log2(gathered.length));
    if (gathered.length === 1 || depth > DEEPEST_CLUSTER) continue;
    const held = gathered.flatMap((cluster) => cluster.held);
    const cluster = { pairing: halve(gathered.map(({ pairing }) => pairing)), held, depth };
    for (const child of held) clusters[child] = cluster;
  }
  return halve([...new Set(clusters)].map(({ pairing }) => pairing));
}

function tally(
  counts: readonly ReadonlyMap<number, number>[],
  decisions: readonly Priced[],
): Pick<Part, "unfinished" | "finished"> {
  const filled = counts.filter(({ size }) => size > 0);
  if (filled.length < 2) return { unfinished: filled[0] ?? NO_GROUPS, finished: [] };
  const unfinished = new Map(filled[0]);
  const finished: number[] = [];
  for (const [group, count] of filled[1]) {
    const total = count + (unfinished.get(group) ?? 0);
    if (total < decisions[group].members.length) unfinished.set(group, total);
    else {
      unfinished.delete(group);
      finished.push(group);
    }
  }
  return { unfinished, finished };
}

/** What is left for one side of a pair, when the other side is as small as it can be. */
export function roomBeside(pair: PairPart, side: number, axis: Axis, most: number): number {
  return adds(pair.arrange, axis) ? most - pair.inner[1 - side].least[axis] : most;
}

function shareOut(parts: readonly Part[], screen: readonly [number, number]): void {
  for (const axis of AXES) {
    parts[parts.length - 1].most[axis] = screen[axis];
    const widen = ({ most }: Part, length: number): void => {
      most[axis] = Math.max(most[axis], length);
    };
    for (const part of parts.toReversed()) {
      if ("ways" in part) {
        for (const { content, size } of part.ways) {
          if (content) widen(content, part.most[axis] - size[axis]);
        }
      } else {
        widen(part.inner[0], roomBeside(part, 0, axis, part.most[axis]));
        widen(part.inner[1], roomBeside(part, 1, axis, part.most[axis]));
      }
    }
  }
}

/** Every part, each after those inside it. The root is last. */
export function splitIntoParts(
  tree: Tree,
  decisions: readonly Priced[],
  screen: readonly [number, number],
): Part[] {
  const parts: Part[] = [];
  const byAxis = (length: (axis: Axis) => number): [number, number] => [
    length(WIDTH),
    length(HEIGHT),
  ];

  const addPairs = (pairing: Pairing, arrange: Arrangement): Part => {
    if (!Array.isArray(pairing)) return pairing;
    const [left, right] = [addPairs(pairing[0], arrange), addPairs(pairing[1], arrange)];
    const { unfinished, finished } = tally([left.unfinished, right.unfinished], decisions);
    const part: PairPart = {
      index: parts.length,
      nodeCount: left.nodeCount + right.nodeCount,
      inner: [left, right],
      unfinished,
      finished,
      least: byAxis((axis) =>
        adds(arrange, axis)
          ? left.least[axis] + right.least[axis]
          : Math.max(left.least[axis], right.least[axis]),
      ),
      most: [-Infinity, -Infinity],
      arrange,
    };
    parts.push(part);
    return part;
  };

  const isStack = ({ option }: Way): number => Number(tree.options[option].arrange === "stack");

  const addNode = (node: number): Part => {
    const children = tree.children[node].map(addNode);
    const pairing = children.length > 0 ? pairUp(children, decisions) : undefined;
    const decision = tree.decisionOf[node];
    const { members, alternatives, costs } = decisions[decision];
    const place = members.indexOf(node);
    const contents: Partial<Record<Arrangement, Part>> = {};
    const ways = alternatives.map((options, alternative): Way => {
      const { arrange = "stack", width, height } = tree.options[options[place]];
      if (pairing) contents[arrange] ??= addPairs(pairing, arrange);
      const content = contents[arrange];
      return { option: options[place], size: [width, height], cost: costs[alternative], content };
    });
    const inner = pairing ? [...new Set(Object.values(contents))] : [];
    const own = members.length > 1 && ways.length > 1 ? new Map([[decision, 1]]) : NO_GROUPS;
    const { unfinished, finished } = tally([inner[0]?.unfinished ?? NO_GROUPS, own], decisions);
    const part: NodePart = {
      index: parts.length,
      nodeCount: 1 + (inner[0]?.nodeCount ?? 0),
      inner,
      unfinished,
      finished,
      least: byAxis((axis) =>
        ways.reduce(
          (least, { size, content }) => Math.min(least, size[axis] + (content?.least[axis] ?? 0)),
          Infinity,
        ),
      ),
      most: [-Infinity, -Infinity],
      decision,
      ways,
      stacksFirst: pairing ? ways.toSorted((left, right) => isStack(right) - isStack(left)) : ways,
    };
    parts.push(part);
    return part;
  };

  addNode(0);
  shareOut(parts, screen);
  return parts;
}
