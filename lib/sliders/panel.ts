// A user's sliders, and how they stand for weights.
import { scoreAt } from "../math/curve.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Context } from "../model/context.ts";
import { blockCurves, blockShares, type Encoding } from "../model/encoding.ts";
import type { Model } from "../model/model.ts";
import { SLIDER } from "./coupling.ts";

export interface Slider {
  readonly encoding: Encoding;
  readonly position: number;
  /** The weights of the attribute's own factors with the slider at its start. They scale with it. */
  readonly shape: readonly number[];
}

/** As plain JSON. The weights alone would lose the shape of a slider at zero. */
export interface SavedPanel {
  readonly context: string;
  readonly sliders: readonly (Omit<Slider, "encoding"> & { readonly name: string })[];
}

/** With no stated direction, an attribute needs this share of the largest swing to have a better end. */
const LEAST_SWING = 0.05;

/** For each of an attribute's factors: whether it counts in the context. */
export function activeFactors(encoding: Encoding, context: Context | undefined): boolean[] {
  return blockShares(encoding, context).flatMap((share) => encoding.factors.map(() => share > 0));
}

/** How far the score moves between the attribute's worst and best value, on average over the blocks that count. */
export function swing(encoding: Encoding, weights: Vector, context: Context | undefined): number {
  const shares = blockShares(encoding, context);
  const { field, cells, ends, factors } = encoding;
  const swings = blockCurves(encoding, weights).map((curve) => {
    if (factors.length === 1 && !field.levels) return Math.abs(curve.slopes[0] / factors[0].slope);
    const scores = [...ends, ...cells].map((cell) => scoreAt(curve, cell));
    // A straight line swings by its weight, however far the items reach.
    const reach = field.levels ? 1 : Math.abs(factors[0].slope) * (ends[1] - ends[0]);
    return (Math.max(...scores) - Math.min(...scores)) / reach;
  });
  const active = swings.filter((_, block) => shares[block] > 0);
  return sum(active) / active.length;
}

function ownWeights(encoding: Encoding, weights: Vector, context: Context | undefined): number[] {
  return activeFactors(encoding, context).map((isActive, k) =>
    isActive ? weights[encoding.start + k] : 0,
  );
}

/** The sliders that would give these weights. Each is at 50 for a typical weight, unless one would pass 100. */
function slidersOfWeights(model: Model, weights: Vector, context?: Context): Slider[] {
  const swings = model.encodings.map((encoding) => swing(encoding, weights, context));
  const widest = Math.max(0, ...swings);
  const unit = Math.max(1, (widest * SLIDER.start) / SLIDER.highest);
  return model.encodings.flatMap((encoding, index): Slider[] => {
    const { factors, field } = encoding;
    const hasEnd = field.attribute.better || swings[index] > LEAST_SWING * widest;
    if (factors.length === 0 || !hasEnd) return [];
    const shape =
      swings[index] > 0
        ? ownWeights(encoding, weights, context).map((weight) => (weight * unit) / swings[index])
        : activeFactors(encoding, context).map((isActive, k) =>
            isActive && factors[k % factors.length].bend === undefined ? unit : 0,
          );
    // Rounding keeps a weight of 1 at 50 exactly, whatever its range.
    return [
      { encoding, shape, position: Number(((SLIDER.start * swings[index]) / unit).toFixed(9)) },
    ];
  });
}

function contextKey(sliders: readonly Slider[], context: Context | undefined): string {
  return String(sliders.map(({ encoding }) => blockShares(encoding, context).map(Boolean)));
}

export function savePanel(sliders: readonly Slider[], context: Context | undefined): SavedPanel {
  return {
    context: contextKey(sliders, context),
    sliders: sliders.map(({ encoding: { name }, ...rest }) => ({ name, ...rest })),
  };
}

/** Where the last move left them, until a comparison or another context comes. Then they show the weights. */
export function currentSliders(
  model: Model,
  { weights, panel }: { weights: Vector; panel?: SavedPanel },
  context: Context | undefined,
): Slider[] {
  const byName = new Map(model.encodings.map((encoding) => [encoding.name, encoding]));
  const saved = panel?.sliders.map(({ name, ...rest }) => ({
    ...rest,
    encoding: byName.get(name) as Encoding,
  }));
  return saved && contextKey(saved, context) === panel?.context
    ? saved
    : slidersOfWeights(model, weights, context);
}

/** The weights with every slider at its start. An attribute with no slider counts for nothing. */
export function weightsOfShapes(model: Model, sliders: readonly Slider[]): Vector {
  const weights = new Float64Array(model.factorCount);
  for (const { encoding, shape } of sliders) weights.set(shape, encoding.start);
  return weights;
}
