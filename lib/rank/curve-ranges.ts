import { beliefWeights } from "../learn/bayesian/learner.ts";
import type { Fit } from "../learn/solve.ts";
import { type Curve, scoreAt } from "../math/curve.ts";
import { blockCurves, type Encoding, isCurved, momentsOf } from "../model/encoding.ts";
import type { Model } from "../model/model.ts";
import { ifAny, inUnits, nameBlocks, pointsOf } from "../model/weights.ts";
import { centred, drawWeights } from "./draws.ts";
import { DRAWS_AS_FOR, intervalAround } from "./importance.ts";

type Band = [value: number, low: number, high: number][];

/** A curve's height means nothing by itself, so each draw is first brought level with the served one. */
function bandOf(encoding: Encoding, served: Curve, drawn: readonly Curve[]): Band {
  const [level] = momentsOf(encoding, served);
  const lifts = drawn.map((curve) => level - momentsOf(encoding, curve)[0]);
  return pointsOf(served).map(([value, score]) => {
    const scores = drawn.map((curve, draw) => scoreAt(curve, value) + lifts[draw]);
    return [value, ...intervalAround(score, scores)];
  });
}

/** Where the points of each curve probably lie. */
export function curveRanges(
  model: Model,
  fit: Fit,
): Record<string, Band | Record<string, Band>> | undefined {
  const { belief, scale } = centred(fit, model.slots.none);
  const drawn = drawWeights(belief, DRAWS_AS_FOR).map((mean) =>
    inUnits(model, beliefWeights({ mean }, model.directed)).map((weight) => weight / scale),
  );
  return ifAny(
    model.encodings.filter(isCurved).map((encoding) => {
      const others = drawn.map((weights) => blockCurves(encoding, weights));
      const bands = blockCurves(encoding, inUnits(model, fit.weights)).map((served, block) =>
        bandOf(
          encoding,
          served,
          others.map((blocks) => blocks[block]),
        ),
      );
      return [encoding.name, nameBlocks(encoding, bands)];
    }),
  );
}
