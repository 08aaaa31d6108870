// Made-up columns in [0, 1]. Attributes with far-apart means never swap and are easy to get right,
// so each family keeps its sums close.
import { type Random, randomIndex, randomNormal } from "../../lib/math/random.ts";
import { sum, type Vector } from "../../lib/math/vector.ts";

/** Draws one column. `first` is the case's first column, for those that come after it. */
type Draw = (items: number, random: Random, first?: Vector) => Vector;

function fill(items: number, value: () => number): Vector {
  return new Float64Array(items).map(value);
}

export function scaled(column: Vector): Vector {
  const known = column.filter((value) => !Number.isNaN(value));
  const low = known.reduce((least, value) => Math.min(least, value));
  const high = known.reduce((most, value) => Math.max(most, value));
  return column.map((value) => (value - low) / (high - low || 1));
}

function heldBy(holders: number, items: number, random: Random): Vector {
  const column = new Float64Array(items);
  for (let count = 0; count < holders; count++) column[randomIndex(items, random)] = 1;
  return column;
}

const DRAWS = {
  even: (items, random) => fill(items, random),
  tied: (items, random) => fill(items, () => randomIndex(4, random) / 3),
  "0/1": (items, random) => fill(items, () => randomIndex(2, random)),
  "held by one": (items, random) => {
    const value = random() < 0.5 ? 1 : random();
    return heldBy(1, items, random).map((held) => held * value);
  },
  "held by a few": (items, random) => heldBy(1 + randomIndex(4, random), items, random),
  "held by a root": (items, random) => heldBy(Math.sqrt(items) * (1 + random()), items, random),
  "heavy-tailed": (items, random) => scaled(fill(items, () => Math.exp(3 * randomNormal(random)))),
  "against a constant": (items, random, first) => {
    if (!first) return heldBy(1 + randomIndex(4, random), items, random);
    const level = Math.min(1, (sum(first) / items) * (0.3 + random()));
    const noise = random() < 0.5 ? 0 : level / 10;
    return fill(items, () => level - noise * random());
  },
  "identical or nearly": (items, random, first) => {
    const column = first?.slice() ?? fill(items, random);
    for (let edits = randomIndex(5, random); edits > 0; edits--) {
      column[randomIndex(items, random)] = random();
    }
    return column;
  },
} satisfies Record<string, Draw>;

export type Family = keyof typeof DRAWS | "mixed";
const PURE = Object.keys(DRAWS) as (keyof typeof DRAWS)[];
export const FAMILIES: readonly Family[] = [...PURE, "mixed"];

export function drawColumns(
  family: Family,
  attributes: number,
  items: number,
  random: Random,
): Vector[] {
  const columns: Vector[] = [];
  while (columns.length < attributes) {
    const draw: Draw = DRAWS[family === "mixed" ? PURE[randomIndex(PURE.length, random)] : family];
    columns.push(draw(items, random, columns[0]));
  }
  return columns;
}
