import { beliefWeights } from "../learn/bayesian/learner.ts";
import type { Fit } from "../learn/solve.ts";
import type { Context } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { importanceOf } from "../model/weights.ts";
import { centred, drawWeights } from "./draws.ts";

/** As many as 64 options get, which is 100. */
export const DRAWS_AS_FOR = 64;
/** On each side, which makes an 80% interval. */
const LEFT_OUT = 0.1;

/** It is widened to hold the figure that is served. */
export function intervalAround(served: number, drawn: readonly number[]): [number, number] {
  const sorted = Float64Array.from(drawn).sort();
  const cut = Math.round(LEFT_OUT * sorted.length);
  return [Math.min(served, sorted[cut]), Math.max(served, sorted[sorted.length - 1 - cut])];
}

/** Where each attribute's importance probably lies. */
export function importanceRanges(
  model: Model,
  fit: Fit,
  context?: Context,
): Record<string, [number, number]> {
  const { belief } = centred(fit, model.slots.none);
  const drawn = drawWeights(belief, DRAWS_AS_FOR).map((mean) =>
    importanceOf(model, { ...fit, weights: beliefWeights({ mean }, model.directed) }, context),
  );
  const ranges = Object.entries(importanceOf(model, fit, context)).map(([name, served]) => [
    name,
    intervalAround(
      served,
      drawn.map((each) => each[name]),
    ),
  ]);
  return Object.fromEntries(ranges);
}
