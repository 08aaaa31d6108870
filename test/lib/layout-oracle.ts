// Random layouts, and the rules of docs/layouts.md written out again with no code from the search.
import { randomIndex, seededRandom } from "../../lib/math/random.ts";
import { createModel } from "../../lib/model/model.ts";

export const model = createModel({
  learner: "max-margin",
  attributes: [
    { name: "a", type: "number", range: [0, 1], shape: "line", default: 0 },
    { name: "b", type: "number", range: [0, 1], shape: "line", default: 1 },
  ],
});

const ARRANGEMENTS = ["row", "column", "stack"];
const ROUNDING = 1e-9;

export function nodesOf(node) {
  return [node, ...(node.children ?? []).flatMap(nodesOf)];
}

/** Brute force stays quick, because the nodes past `freeNodes` join a group or have one option. */
export function randomCase({ seed, nodeCount, groupCount, freeNodes, grain }) {
  const random = seededRandom(seed);
  const pick = (list) => list[randomIndex(list.length, random)];
  const number = (most) =>
    grain ? grain * randomIndex(most / grain + 1, random) : most * random();
  const nodes = [];
  for (let index = 0; index < nodeCount; index++) {
    const node = { id: `n${index}`, children: [] };
    if (index > 0) nodes[Math.floor(index * random() ** 2)].children.push(node);
    nodes.push(node);
  }
  const free = new Set(Array.from({ length: freeNodes }, () => pick(nodes)));
  const ordered = nodesOf(nodes[0]);
  const isNear = random() < 0.5;
  ordered.forEach((node, place) => {
    if (groupCount > 0 && !free.has(node) && random() < 0.6) {
      node.group = `g${Math.floor(groupCount * (isNear ? place / nodeCount : random()))}`;
    }
    const hasChoice = node.group || free.has(node);
    const ids = hasChoice ? pick(["xyz", "zyx", "yzx", "xyz", "yxz", "zxy", "yx"]) : "x";
    const most = node.children.length > 0 ? 2 : 8;
    node.options = [...ids].map((id) => ({
      id,
      ...(node.children.length > 0 && { arrange: pick(ARRANGEMENTS) }),
      width: number(most),
      height: number(most),
      values: random() < 0.5 ? { a: number(2) } : { a: number(2), b: number(2) },
    }));
  });
  const trace = Array.from({ length: pick([0, 0, 3, 12]) }, () => pick(nodes).id);
  const pinned = Array.from({ length: pick([0, 0, 1, 2]) }, () => pick(nodes));
  const pins = Object.fromEntries(pinned.map(({ id }) => [id, "x"]));
  const { width, height } = sizeOf(nodes[0], pick([...renderings(nodes[0], pins)]));
  const stretch = () => pick([1, 1, 0.7 + 0.5 * random()]);
  const screen = { width: width * stretch(), height: height * stretch() };
  const weights = Float64Array.of(pick([1, -1, 0.3, 0]), pick([1, -2, 0]), 0);
  return { definition: { screen, root: nodes[0], trace }, weights, pins };
}

export function* renderings(root, pins = {}) {
  const tied = [...Map.groupBy(nodesOf(root), (node) => node.group ?? node).values()];
  function* extend(position, choices) {
    if (position === tied.length) return yield { ...choices };
    const allows = (node, id) =>
      node.options.some((option) => option.id === id) && (pins[node.id] ?? id) === id;
    for (const { id } of tied[position][0].options) {
      if (!tied[position].every((node) => allows(node, id))) continue;
      for (const node of tied[position]) choices[node.id] = id;
      yield* extend(position + 1, choices);
    }
  }
  yield* extend(0, {});
}

export function chosen(node, choices) {
  return node.options.find(({ id }) => id === choices[node.id]);
}

export function sizeOf(node, choices) {
  const option = chosen(node, choices);
  const sizes = (node.children ?? []).map((child) => sizeOf(child, choices));
  const along = (side, adding) =>
    sizes.reduce(
      (all, size) => (option.arrange === adding ? all + size[side] : Math.max(all, size[side])),
      0,
    );
  return {
    width: option.width + along("width", "row"),
    height: option.height + along("height", "column"),
  };
}

export function isWithin(size, screen) {
  return size.width <= screen.width + ROUNDING && size.height <= screen.height + ROUNDING;
}

function countOf(node, trace) {
  const holds = (holder, id) => nodesOf(holder).some((each) => each.id === id);
  const branchOf = (id) => (node.children ?? []).findIndex((child) => holds(child, id));
  const passes = trace.slice(1).filter((to, step) => {
    const from = trace[step];
    return from !== node.id && to !== node.id && branchOf(from) !== branchOf(to);
  });
  return 1 + trace.filter((id) => id === node.id).length + passes.length;
}

export function scorer({ root, trace = [] }, weights) {
  const counted = nodesOf(root).map((node) => [node, countOf(node, trace)]);
  return (choices) =>
    counted.reduce((total, [node, count]) => {
      const { a = 0, b = 1 } = chosen(node, choices).values;
      return total + count * (a * weights[0] + b * weights[1]);
    }, 0);
}
