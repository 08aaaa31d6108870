import type { Attribute } from "../../lib/attributes/index.ts";
import type { LayoutDefinition, LayoutNode } from "../../lib/layout/definition.ts";
import { type Random, randomIndex } from "../../lib/math/random.ts";
import type { Item } from "../../lib/model/items.ts";
import { withSlip } from "../simulated/session.ts";
import { bestIndex, drawItems, drawTaste } from "../simulated/world.ts";

export interface Size {
  readonly name: string;
  readonly attributes: number;
  readonly items: number;
  readonly answers: number;
  readonly controls: number;
  readonly rounds: number;
}

/** One attribute in six is a category of three, so 30 attributes make 40 factors, and 76 make 100. */
export const SIZES: Size[] = [
  { name: "usual", attributes: 10, items: 100, answers: 20, controls: 15, rounds: 300 },
  { name: "paper-25", attributes: 30, items: 100, answers: 25, controls: 50, rounds: 100 },
  { name: "paper-100", attributes: 30, items: 100, answers: 100, controls: 50, rounds: 60 },
  { name: "large", attributes: 76, items: 50_000, answers: 1000, controls: 150, rounds: 5 },
];

interface Choice {
  readonly type: "choice";
  readonly options: Item[];
  readonly chosen: number;
}

const SLIP_RATE = 0.05;

/** One simulated user's answers to random pairs. */
export function drawChoices(
  attributes: readonly Attribute[],
  items: readonly Item[],
  count: number,
  random: Random,
): Choice[] {
  const taste = drawTaste(attributes, random);
  return Array.from({ length: count }, () => {
    const first = randomIndex(items.length, random);
    const options = [
      items[first],
      items[(first + 1 + randomIndex(items.length - 1, random)) % items.length],
    ];
    return {
      type: "choice",
      options,
      chosen: withSlip(bestIndex(taste, options), 2, SLIP_RATE, random),
    };
  });
}

const CONTROLS_PER_PANEL = 5;

/** Panels of controls with three widgets each, on a screen that is too small for the largest. */
export function drawLayout(
  attributes: readonly Attribute[],
  controls: number,
  random: Random,
): LayoutDefinition {
  let count = 0;
  const node = (children?: LayoutNode[]): LayoutNode => ({
    id: `node${count++}`,
    children,
    options: drawItems(attributes, 3, random).map(({ id, values }, index) => ({
      id,
      values,
      ...(children
        ? {
            arrange: (["row", "column", "stack"] as const)[index],
            width: 0,
            height: index === 2 ? 30 : 0,
          }
        : { width: 40 + randomIndex(160, random), height: 20 + randomIndex(40, random) }),
    })),
  });
  const panel = (): LayoutNode => node(Array.from({ length: CONTROLS_PER_PANEL }, () => node()));
  return {
    screen: { width: 400, height: 10 * controls },
    root: node(Array.from({ length: controls / CONTROLS_PER_PANEL }, panel)),
  };
}
