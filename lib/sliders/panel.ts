// A user's sliders, and how they stand for weights.
import type { Vector } from "../math/vector.ts";
import type { Answer, SliderMove } from "../model/answers.ts";
import type { Weight } from "../model/definition.ts";
import { type Encoding, toFactorWeights } from "../model/encoding.ts";
import { own } from "../model/fields.ts";
import type { Model } from "../model/model.ts";
import { nameBlocks, naturalBlocks, swing } from "../model/weights.ts";
import { SLIDER } from "./coupling.ts";

export interface Slider {
  readonly encoding: Encoding;
  readonly position: number;
  /** Weights for the attribute's own factors that span 1 from its worst end to its best. */
  readonly shape: readonly number[];
}

/** With no stated direction, an attribute needs this share of the largest swing to have a better end. */
const LEAST_SWING = 0.05;

/** The moves since the last reset, oldest first. */
export function standingMoves(history: readonly Answer[]): SliderMove[] {
  const start = history.findLastIndex(({ type }) => type === "slider-reset") + 1;
  return history.slice(start).filter((answer) => answer.type === "slider");
}

/** The sliders that would give these weights. Each is at 50 for a weight of the typical size. */
export function slidersOfWeights(model: Model, weights: Vector): Slider[] {
  const natural = naturalBlocks(model, weights, 1);
  const swings = model.encodings.map((encoding, column) => swing(encoding, natural[column]));
  const widest = Math.max(...swings);
  const scale = Math.min(SLIDER.start, SLIDER.highest / widest);
  return model.encodings.flatMap((encoding, column): Slider[] => {
    const shape = toShape(encoding, natural[column]);
    if (!shape || !(encoding.attribute.better || swings[column] > LEAST_SWING * widest)) return [];
    // Rounding keeps a weight of 1 at 50 exactly, whatever its range.
    return [{ encoding, shape, position: Number((scale * swings[column]).toFixed(9)) }];
  });
}

/** The paper's weighted sum, as factor weights. An attribute with no slider counts for nothing. */
export function weightsOfSliders(model: Model, sliders: readonly Slider[]): Vector {
  const weights = new Float64Array(model.factorCount);
  for (const { encoding, position, shape } of sliders) {
    weights.set(
      shape.map((weight) => (weight * position) / SLIDER.start),
      encoding.start,
    );
  }
  return weights;
}

/** The weights with every slider at its start, where each attribute spans 1. */
export function weightsOfShapes(model: Model, sliders: readonly Slider[]): Vector {
  return weightsOfSliders(
    model,
    sliders.map((slider) => ({ ...slider, position: SLIDER.start })),
  );
}

/** What a move stores of the sliders: by name and in natural units, so that it outlasts the model. */
export function recordSliders(
  model: Model,
  sliders: readonly Slider[],
): Pick<SliderMove, "positions" | "shapes"> {
  const named = nameBlocks(model, naturalBlocks(model, weightsOfShapes(model, sliders), 1));
  const entries = <T>(value: (slider: Slider, name: string) => T): Record<string, T> =>
    Object.fromEntries(
      sliders.map((slider) => [
        slider.encoding.attribute.name,
        value(slider, slider.encoding.attribute.name),
      ]),
    );
  return {
    positions: entries(({ position }) => position),
    shapes: entries((_, name) => named[name]),
  };
}

function entryOf(weight: Weight | undefined, key: string): Weight | undefined {
  return typeof weight === "object" ? own(weight, key) : undefined;
}

/** As much of a stored shape as the attribute can still use, by block and level. */
function readShape({ attribute, by }: Encoding, stored: Weight | undefined): number[][] {
  return (by?.values.map((value) => entryOf(stored, value) ?? stored) ?? [stored]).map((block) => {
    const levels =
      attribute.type === "category"
        ? attribute.values.map((value) => entryOf(block, value))
        : [block];
    return levels.map((level) => (typeof level === "number" ? level : 0));
  });
}

/** The shape of some natural weights. Nothing, if they do not say which end is better. */
function toShape(encoding: Encoding, natural: readonly number[][]): number[] | undefined {
  const { better } = encoding.attribute;
  const width = swing(encoding, natural);
  const shape = natural
    .flatMap((block) => toFactorWeights(encoding, block))
    .map((weight) => weight / width);
  if (shape.length === 0) return undefined;
  if (shape.every((weight) => Number.isFinite(weight) && !(better && weight < 0))) return shape;
  return better ? shape.map(() => 1) : undefined;
}

/** The sliders as a move left them. An attribute that is new since then starts from the prior. */
export function slidersOfMove(model: Model, { positions, shapes }: SliderMove): Slider[] {
  const fresh = new Map(
    slidersOfWeights(model, model.prior.weights).map((slider) => [slider.encoding, slider]),
  );
  return model.encodings.flatMap((encoding) => {
    const stored = entryOf(shapes, encoding.attribute.name);
    const shape = stored === undefined ? undefined : toShape(encoding, readShape(encoding, stored));
    return shape
      ? { encoding, shape, position: positions[encoding.attribute.name] }
      : (fresh.get(encoding) ?? []);
  });
}
