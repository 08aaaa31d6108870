import { suppleModel } from "../../examples/supple/index.ts";
import { INTERFACES } from "../../examples/supple/interfaces.ts";
import { simulatedWeights } from "../../examples/supple/users.ts";
import type { LayoutNode, LayoutOption, Size } from "../../lib/layout/definition.ts";
import { compileLayout, type Layout } from "../../lib/layout/layout.ts";
import { NothingFits, render } from "../../lib/layout/render.ts";
import { type Control, devices, toLayout } from "../../lib/layouts/index.ts";
import { LIMITS } from "../../lib/limits.ts";
import { type Random, randomIndex, seededRandom } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import { createModel } from "../../lib/model/model.ts";

/**
 * random: any tree, in which a larger widget tends to score more. panels: SUPPLE panels, each with
 * groups of its own. shared: the same, but each group spans every copy of its panel.
 */
export const FAMILIES = ["random", "panels", "shared"] as const;
export type Family = (typeof FAMILIES)[number];

export interface Case {
  readonly layout: Layout;
  readonly weights: Vector;
}

const ENDLESS: Size = { width: LIMITS.magnitude, height: LIMITS.magnitude };
const MOST_CHILDREN = 6;
const WIDGETS = 4;
const LARGEST_WIDGET = { width: 200, height: 80 };
const TAB_BAR = 30;

const costModel = createModel({
  learner: "max-margin",
  attributes: [{ name: "cost", type: "number", better: "lower", range: [0, 1], shape: "line" }],
});

/** Splits a count into 2 to `MOST_CHILDREN` positive shares, where it can. */
function split(count: number, random: Random): number[] {
  const shares = new Array<number>(
    Math.min(count, 2 + randomIndex(MOST_CHILDREN - 1, random)),
  ).fill(1);
  for (let left = count - shares.length; left > 0; left--) {
    shares[randomIndex(shares.length, random)]++;
  }
  return shares;
}

function randomNode(id: string, count: number, random: Random): LayoutNode {
  if (count === 1) {
    const options = Array.from({ length: WIDGETS }, (_, index): LayoutOption => {
      const [across, down] = [0.1 + 0.9 * random(), 0.2 + 0.8 * random()];
      const width = Math.round(across * LARGEST_WIDGET.width);
      const height = Math.round(down * LARGEST_WIDGET.height);
      const cost = 1 - Math.sqrt(across * down) + 0.3 * random();
      return { id: `w${index}`, width, height, values: { cost } };
    });
    return { id, options };
  }
  const options: LayoutOption[] = [
    { id: "row", arrange: "row", width: 0, height: 0, values: { cost: 0.3 * random() } },
    { id: "column", arrange: "column", width: 0, height: 0, values: { cost: 0.3 * random() } },
    { id: "tabs", arrange: "stack", width: 0, height: TAB_BAR, values: { cost: 1 + random() } },
  ];
  const children = split(count - 1, random).map((share, child) =>
    randomNode(`${id}.${child}`, share, random),
  );
  return { id, options, children };
}

function countOf({ children = [] }: Control): number {
  return children.reduce((total, child) => total + countOf(child), 1);
}

const PANELS = Object.entries(INTERFACES).flatMap(([source, { root }]) =>
  (root.children ?? []).map((panel) => ({ panel, source })),
);
const LARGEST_PANEL = Math.max(...PANELS.map(({ panel }) => countOf(panel)));

function copy(control: Control, prefix: string, scope: string): Control {
  return {
    ...control,
    id: `${prefix}/${control.id ?? control.label}`,
    group: control.group && `${scope}/${control.group}`,
    children: control.children?.map((each) => copy(each, prefix, scope)),
  };
}

function section(id: string, count: number, isShared: boolean, random: Random): Control {
  const children: Control[] = [];
  if (count > MOST_CHILDREN * LARGEST_PANEL) {
    for (const share of split(count - 1, random)) {
      children.push(section(`${id}.${children.length}`, share, isShared, random));
    }
  } else {
    for (let left = count - 1; left > 0; left -= countOf(children[children.length - 1])) {
      const fitting = PANELS.filter(({ panel }) => countOf(panel) <= left);
      const { panel, source } = fitting[randomIndex(fitting.length, random)];
      const prefix = `${id}.${children.length}`;
      children.push(copy(panel, prefix, isShared ? source : prefix));
    }
  }
  return { id, label: "Section", children };
}

/** A layout of exactly this many nodes, and a simulated user's weights. */
export function makeCase(seed: string, family: Family, nodes: number): Case {
  const random = seededRandom(seed);
  if (family === "random") {
    const root = randomNode("n", nodes, random);
    return {
      layout: compileLayout(costModel, { screen: ENDLESS, root }),
      weights: Float64Array.of(1),
    };
  }
  const device = random() < 0.5 ? "pointer" : "touch";
  const root = section("s", nodes, family === "shared", random);
  const definition = toLayout(root, devices[device], ENDLESS);
  return {
    layout: compileLayout(createModel(suppleModel), definition),
    weights: simulatedWeights(device, random),
  };
}

function smallestScreen({ layout, weights }: Case): Size {
  try {
    return render(layout, weights, { screen: { width: 0, height: 0 } });
  } catch (error) {
    if (error instanceof NothingFits) return error.wouldFit;
    throw error;
  }
}

/** A grid in equal ratios, from the smallest rendering's size up to the favourite one's longer side. */
export function sweepScreens(problem: Case, perSide: number): Size[] {
  const smallest = smallestScreen(problem);
  const favourite = render(problem.layout, problem.weights);
  const longest = Math.max(favourite.width, favourite.height);
  const lengths = (side: keyof Size): number[] =>
    Array.from({ length: perSide }, (_, step) =>
      Math.round(smallest[side] * (longest / smallest[side]) ** ((step + 0.5) / perSide)),
    );
  return lengths("width").flatMap((width) =>
    lengths("height").map((height) => ({ width, height })),
  );
}
