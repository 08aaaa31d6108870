import { beliefWeights } from "../learn/bayesian/learner.ts";
import type { Fit } from "../learn/solve.ts";
import type { Model } from "../model/model.ts";
import { describeWeights } from "../model/weights.ts";
import { centred, drawMoves } from "./draws.ts";

const PAIRS = 50;
/** On each side, which makes an 80% interval. */
const LEFT_OUT = 0.1;

/** Where each attribute's importance probably lies. It is widened to hold the importance that is served. */
export function importanceRanges(model: Model, fit: Fit): Record<string, [number, number]> {
  const { belief } = centred(fit);
  const drawn = drawMoves(belief, PAIRS).flatMap((move) =>
    [1, -1].map((side) => {
      const weights = belief.mean.map((mean, k) => mean + side * move[k]);
      return describeWeights(model, beliefWeights({ ...belief, mean: weights }, model.directed))
        .importance;
    }),
  );
  const cut = Math.round(LEFT_OUT * drawn.length);
  const ranges = Object.entries(describeWeights(model, fit.weights).importance).map(
    ([name, served]) => {
      const sorted = Float64Array.from(drawn, (each) => each[name]).sort();
      return [
        name,
        [Math.min(served, sorted[cut]), Math.max(served, sorted[sorted.length - 1 - cut])],
      ];
    },
  );
  return Object.fromEntries(ranges);
}
