// Inputs at the limits, in the shapes that take the most memory.

import type { Attribute } from "../../lib/attributes/index.ts";
import type { Values } from "../../lib/attributes/kind.ts";
import type { LayoutDefinition, LayoutNode } from "../../lib/layout/definition.ts";
import { LIMITS } from "../../lib/limits.ts";
import { seededRandom } from "../../lib/math/random.ts";
import type { Item } from "../../lib/model/items.ts";
import type { Send } from "../service.ts";

const random = seededRandom("memory");

export function times<Each>(count: number, make: (index: number) => Each): Each[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function numbers(count: number, more: { default?: number } = {}, prefix = "a"): Attribute[] {
  return times(count, (index) => ({
    name: `${prefix}${index}`,
    type: "number",
    better: "higher",
    range: [0, 10],
    ...more,
  }));
}

/** Short numbers take the most memory for their text. */
export function drawValues(attributes: readonly Attribute[], decimals = 1): Values {
  return Object.fromEntries(
    attributes.map(({ name }) => [name, Number((10 * random()).toFixed(decimals))]),
  );
}

export function drawItem(attributes: readonly Attribute[], index: number, meta?: unknown): Item {
  return { id: `i${index}`, values: drawValues(attributes), meta };
}

/** As many entries as fit in a body, up to `most`. With no `tail`, the body is a CSV. */
export function fill(
  entry: (index: number) => string,
  most = Infinity,
  head = "[",
  tail = "]",
): string {
  const entries: string[] = [];
  let bytes = head.length + tail.length;
  while (entries.length < most) {
    const next = entry(entries.length);
    bytes += Buffer.byteLength(next) + 1;
    if (bytes > (tail === "" ? LIMITS.bodyBytes : LIMITS.jsonBytes)) break;
    entries.push(next);
  }
  return `${head}${entries.join(tail === "" ? "\n" : ",")}${tail}`;
}

/** In bodies that are each within the limit. */
export async function uploadItems(
  send: Send,
  model: string,
  items: readonly Item[],
): Promise<void> {
  let start = 0;
  for (let end = 0, bytes = 0; end <= items.length; end++) {
    const size = end < items.length ? Buffer.byteLength(JSON.stringify(items[end])) + 1 : Infinity;
    if (bytes + size >= LIMITS.jsonBytes && end > start) {
      await send("POST", `${model}/items`, items.slice(start, end));
      [start, bytes] = [end, 0];
    }
    bytes += size;
  }
}

/** The columns of ggplot2's diamonds, with made-up values. */
const GRADES = {
  cut: ["Fair", "Good", "Very Good", "Premium", "Ideal"],
  color: [..."JIHGFED"],
  clarity: ["I1", "SI2", "SI1", "VS2", "VS1", "VVS2", "VVS1", "IF"],
};
const MEASURES = ["carat", "depth", "table", "price", "x", "y", "z"].map(
  (name): Attribute => ({ name, type: "number" }),
);

export const DIAMOND_ATTRIBUTES: Attribute[] = [
  ...MEASURES,
  ...Object.entries(GRADES).map(
    ([name, values]): Attribute => ({ name, type: "category", values }),
  ),
];

export function drawDiamonds(): Item[] {
  return times(53_940, (index) => {
    const grades = Object.entries(GRADES).map(([name, all]) => [name, all[index % all.length]]);
    return {
      id: `d${index}`,
      values: { ...drawValues(MEASURES, 2), ...Object.fromEntries(grades) },
    };
  });
}

/** Panels of 40 controls, whose sizes never tie and whose larger widgets score more. */
export function drawLayout(controls: number, widgets: number, meta?: unknown): LayoutDefinition {
  // Its own, since how hard a search is must not depend on what was drawn before.
  const random = seededRandom("layout");
  const control = (id: string): LayoutNode => ({
    id,
    options: times(widgets, (index) => {
      const [width, height] = [1 + 99 * random(), 1 + 99 * random()];
      return { id: `${index}`, width, height, values: { a0: Math.round(width + height) }, meta };
    }),
  });
  const container = (id: string, children: LayoutNode[]): LayoutNode => ({
    id,
    children,
    options: (["row", "column"] as const).map((arrange) => ({
      id: arrange,
      arrange,
      width: 0,
      height: 0,
      values: {},
    })),
  });
  const panels = times(controls / 40, (panel) =>
    container(
      `p${panel}`,
      times(40, (index) => control(`${panel}.${index}`)),
    ),
  );
  return { screen: { width: 3000, height: 3000 }, root: container("root", panels) };
}
