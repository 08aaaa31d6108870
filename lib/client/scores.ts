// Ranking on the device, which gives the service's scores from the state that it served.
import { line, scoreAt, throughPoints } from "../math/curve.ts";
import { SLIDER } from "../sliders/coupling.ts";
import type { Context, Item, Sliders, State } from "./types.ts";

export type Scoring = Pick<State, "weights" | "curves" | "appeal" | "defaults" | "by">;
export type Scorable = Partial<Pick<Item, "id" | "values" | "missing">>;

/** A slope, a curve's points, or one of those or a score for each value. */
type Weight = number | number[][] | { readonly [key: string]: Weight };

/** The curves that go with weights from `sliderWeights`, in place of the state's. */
const dragged = new WeakMap<Scoring["weights"], Scoring["curves"]>();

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

/** What a value adds to the score. NaN if it is unknown. */
function sharing(weight: Weight): (value: unknown) => number {
  if (typeof weight === "number" || Array.isArray(weight)) {
    const curve = typeof weight === "number" ? line(weight) : throughPoints(weight);
    return (value) => scoreAt(curve, Number(value));
  }
  // A tag or a value that nobody has met adds nothing.
  const scoreOf = (label: string): number => Number(own(weight, label) ?? 0);
  return (value) =>
    typeof value === "string" || Array.isArray(value)
      ? [...new Set<string>([value].flat())].reduce((sum, label) => sum + scoreOf(label), 0)
      : Number.NaN;
}

/** The items with their scores, best first. Equal scores keep their order. */
export function rankItems<T extends Scorable>(
  { weights, curves, appeal, defaults, by }: Scoring,
  items: readonly T[],
  context?: Context,
): (T & { score: number })[] {
  const ranked = items.map((item) => ({ ...item, score: own(appeal, item.id ?? "") ?? 0 }));
  for (const name of Object.keys(weights)) {
    const curve = own(dragged.get(weights) ?? curves, name);
    const weight: Weight = curve ?? weights[name];
    // The state leaves out a line's default of 0 or false, but no default of a curve.
    const fallback = own(defaults, name) ?? (curve ? Number.NaN : 0);
    const varies = own(by, name);
    const blocks: [Weight, number][] = varies ? blend(weight, varies, context) : [[weight, 1]];
    const parts = blocks.map(([block, chance]) => ({ shareOf: sharing(block), chance }));
    let [total, count] = [0, 0];
    const shares = items.map(({ values, missing }) => {
      const given = own(values, name);
      if (given === null || missing?.includes(name)) return Number.NaN;
      const value = given ?? fallback;
      const share = parts.reduce((sum, { shareOf, chance }) => sum + chance * shareOf(value), 0);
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
  if (Array.isArray(weight)) return weight.map(([value, score]) => [value, score * factor]);
  return Object.fromEntries(
    Object.entries(weight).map(([key, each]) => [key, scale(each, factor)]),
  );
}

/** The weights that the service would serve after a move that left the sliders at these positions. */
export function sliderWeights(
  { attributes, shapes, shapeCurves = {} }: Pick<Sliders, "attributes" | "shapes" | "shapeCurves">,
  positions: readonly number[],
): State["weights"] {
  const scaled = <T extends Record<string, Weight>>(all: T): T =>
    Object.fromEntries(
      Object.entries(all).map(([name, weight]) => {
        const position = positions[attributes.indexOf(name)] ?? SLIDER.start;
        return [name, scale(weight, position / SLIDER.start)];
      }),
    ) as T;
  const weights = scaled(shapes);
  dragged.set(weights, scaled(shapeCurves));
  return weights;
}
