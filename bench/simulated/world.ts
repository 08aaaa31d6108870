// Made-up catalogs and simulated users. A user scores values directly, without the library's
// encoding, so that a mistake there shows as regret.

import type { Attribute } from "../../lib/attributes/index.ts";
import type { Value, Values } from "../../lib/attributes/kind.ts";
import { type Random, randomIndex, randomNormal } from "../../lib/math/random.ts";
import type { Weights } from "../../lib/model/definition.ts";
import type { Item } from "../../lib/model/items.ts";

/** Repeats every six: three numbers with a direction, one without, a boolean and a category. */
export function makeAttributes(count: number): Attribute[] {
  return Array.from({ length: count }, (_, index): Attribute => {
    const kinds: Attribute[] = [
      { name: `cost${index}`, type: "number", better: "lower", range: [100, 900] },
      { name: `speed${index}`, type: "number", better: "higher", range: [0, 50] },
      { name: `size${index}`, type: "number", range: [4, 7] },
      { name: `extra${index}`, type: "boolean", better: "higher" },
      { name: `noise${index}`, type: "number", better: "lower", range: [0, 0.2] },
      { name: `brand${index}`, type: "category", values: ["red", "green", "blue"] },
    ];
    return kinds[index % kinds.length];
  });
}

function valuesOf(attribute: Attribute): string[] {
  return (attribute.type === "category" && attribute.values) || [];
}

function drawValue(attribute: Attribute, random: Random): Value {
  if (attribute.type === "boolean") return random() < 0.5;
  if (attribute.type !== "number") {
    const values = valuesOf(attribute);
    return values[randomIndex(values.length, random)];
  }
  const [low, high] = attribute.range ?? [0, 1];
  return Number((low + (high - low) * random()).toPrecision(4));
}

export function drawItems(attributes: readonly Attribute[], count: number, random: Random): Item[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `item${index}`,
    values: Object.fromEntries(attributes.map((each) => [each.name, drawValue(each, random)])),
  }));
}

/** Across its range, an attribute is worth an exponential draw if it has a direction, else a normal one. */
export function drawTaste(attributes: readonly Attribute[], random: Random): Weights {
  return Object.fromEntries(
    attributes.map((attribute) => {
      const { name, better } = attribute;
      if (attribute.type === "category") {
        const levels = valuesOf(attribute).map((value) => [
          value,
          Math.SQRT1_2 * randomNormal(random),
        ]);
        return [name, Object.fromEntries(levels)];
      }
      const [low, high] = (attribute.type === "number" && attribute.range) || [0, 1];
      const swing = better ? -Math.log(1 - random()) : randomNormal(random);
      return [name, (better === "lower" ? -swing : swing) / (high - low)];
    }),
  );
}

/** Weight times value, as a device would compute it. */
export function utility(weights: Weights, values: Values): number {
  let total = 0;
  for (const name in weights) {
    const weight = weights[name];
    total +=
      typeof weight === "number"
        ? weight * Number(values[name])
        : Number(weight[String(values[name])]);
  }
  return total;
}

export function bestIndex(weights: Weights, options: readonly { values: Values }[]): number {
  const utilities = options.map(({ values }) => utility(weights, values));
  return utilities.indexOf(Math.max(...utilities));
}

/** The regret of picking each item of a set: 0 for the best, and 1 for an average one. */
export function regrets(taste: Weights, set: readonly Item[]): number[] {
  const utilities = set.map(({ values }) => utility(taste, values));
  const best = Math.max(...utilities);
  const mean = utilities.reduce((total, each) => total + each) / set.length;
  return utilities.map((each) => (best - each) / (best - mean));
}
