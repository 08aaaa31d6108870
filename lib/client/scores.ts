// Ranking on the device, which gives the service's scores from the weights that it served.
import { SLIDER } from "../sliders/coupling.ts";
import type { Context, Item, Sliders, State } from "./types.ts";

export type Scoring = Pick<State, "weights" | "defaults" | "by">;
export type Scorable = Pick<Item, "values" | "missing">;

type Weight = number | { readonly [key: string]: Weight };

/** A name such as `constructor` must not find what every object inherits. */
function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

function blend(weight: Weight, name: string, context: Context | undefined): [Weight, number][] {
  const given = own(context, name);
  if (given === undefined) throw new TypeError(`This model needs the context "${name}".`);
  const chances = Object.entries(typeof given === "string" ? { [given]: 1 } : given);
  const total = chances.reduce((sum, [, chance]) => sum + chance, 0);
  return chances.map(([value, chance]) => {
    const block = own(weight as Record<string, Weight>, value);
    if (block === undefined)
      throw new TypeError(`"${value}" is not a value of the context "${name}".`);
    return [block, chance / total];
  });
}

/** The items with their scores, best first. Equal scores keep their order. */
export function rankItems<T extends Scorable>(
  { weights, defaults, by }: Scoring,
  items: readonly T[],
  context?: Context,
): (T & { score: number })[] {
  const ranked = items.map((item) => ({ ...item, score: 0 }));
  for (const [name, weight] of Object.entries<Weight>(weights)) {
    const varies = own(by, name);
    const blocks: [Weight, number][] = varies ? blend(weight, varies, context) : [[weight, 1]];
    let [total, count] = [0, 0];
    const shares = items.map(({ values, missing }) => {
      const value = missing?.includes(name)
        ? Number.NaN
        : (own(values, name) ?? own(defaults, name) ?? 0);
      let share = 0;
      for (const [block, chance] of blocks)
        share +=
          chance *
          (typeof block === "number"
            ? block * Number(value)
            : Number(typeof value === "string" ? own(block, value) : Number.NaN));
      if (!Number.isNaN(share)) [total, count] = [total + share, count + 1];
      return share;
    });
    // An unknown value takes the average share, so that no item wins or loses by lacking one.
    shares.forEach((share, index) => {
      ranked[index].score += Number.isNaN(share) ? total / (count || 1) : share;
    });
  }
  return ranked.sort((left, right) => right.score - left.score);
}

function scale(weight: Weight, factor: number): Weight {
  if (typeof weight === "number") return weight * factor;
  return Object.fromEntries(
    Object.entries(weight).map(([key, each]) => [key, scale(each, factor)]),
  );
}

/** The weights that the service would serve after a move that left the sliders at these positions. */
export function sliderWeights(
  { attributes, shapes }: Pick<Sliders, "attributes" | "shapes">,
  positions: readonly number[],
): State["weights"] {
  const scaled = attributes.map((name, row) => [
    name,
    scale(shapes[name], positions[row] / SLIDER.start),
  ]);
  return Object.fromEntries(scaled);
}
