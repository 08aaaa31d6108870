import { beliefWeights } from "../learn/bayesian/learner.ts";
import type { Fit } from "../learn/solve.ts";
import type { Model } from "../model/model.ts";
import { importanceOf } from "../model/weights.ts";
import { centred, drawWeights } from "./draws.ts";

/** As many as 64 options get, which is 100. */
const DRAWS_AS_FOR = 64;
/** On each side, which makes an 80% interval. */
const LEFT_OUT = 0.1;

/** Where each attribute's importance probably lies. It is widened to hold the importance that is served. */
export function importanceRanges(model: Model, fit: Fit): Record<string, [number, number]> {
  const { belief } = centred(fit, model.slots.none);
  const drawn = drawWeights(belief, DRAWS_AS_FOR).map((mean) =>
    importanceOf(model, { ...fit, weights: beliefWeights({ mean }, model.directed) }),
  );
  const cut = Math.round(LEFT_OUT * drawn.length);
  const ranges = Object.entries(importanceOf(model, fit)).map(([name, served]) => {
    const sorted = Float64Array.from(drawn, (each) => each[name]).sort();
    return [
      name,
      [Math.min(served, sorted[cut]), Math.max(served, sorted[sorted.length - 1 - cut])],
    ];
  });
  return Object.fromEntries(ranges);
}
