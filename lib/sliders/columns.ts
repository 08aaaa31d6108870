import { LRUCache } from "lru-cache";
import { z } from "zod";
import { type Candidates, candidateFields } from "../candidates/select.ts";
import { scoreAt } from "../math/curve.ts";
import type { Vector } from "../math/vector.ts";
import { type Context, contextSchema } from "../model/context.ts";
import { blockShares, scoreCurve } from "../model/encoding.ts";
import type { Model } from "../model/model.ts";
import { naturalWeights } from "../model/weights.ts";
import { type Slider, swing, weightsOfShapes } from "./panel.ts";
import { TRADEOFF_METHODS, tradeoffMatrix } from "./tradeoffs.ts";

/** The items that are being compared, and how their trade-offs are measured. */
export const comparisonSchema = z.strictObject({
  ...candidateFields,
  method: z.enum(TRADEOFF_METHODS).optional().describe("`correlation` by default."),
  context: contextSchema,
});

export type Comparison = z.infer<typeof comparisonSchema>;

/** Entries of all the matrices that are kept for one set of rows: about two megabytes. */
const KEPT_ENTRIES = 2 ** 18;

/** These and their ranks take 12 MB, which fits beside the fullest catalog. */
const MOST_VALUES = 1_000_000;

/** A catalog's list of rows stands for one revision, so its matrices go when it does. */
const kept = new WeakMap<object, LRUCache<string, number[][]>>();

/** For each slider: from 0 at its worst to 1 at its best, each level's score, or else a line's base and slope. */
function measuresOf(model: Model, sliders: readonly Slider[], context?: Context): number[][] {
  const weights = weightsOfShapes(model, sliders);
  return sliders.map(({ encoding }) => {
    const curve = scoreCurve(encoding, weights, blockShares(encoding, context));
    const natural = naturalWeights(encoding, curve);
    if (encoding.field.levels) {
      const [worst, span] = [Math.min(...natural), swing(encoding, weights, context)];
      return natural.map((_, cell) => (scoreAt(curve, cell) - worst) / span);
    }
    const slope = (natural[0] < 0 ? -1 : 1) * Math.abs(encoding.factors[0].slope);
    return [0.5 - (slope * (encoding.ends[0] + encoding.ends[1])) / 2, slope];
  });
}

/** 1 or -1: which way up a slider's column is. A trade-off changes its sign with that. */
export function orientationsOf(
  model: Model,
  sliders: readonly Slider[],
  context?: Context,
): number[] {
  return measuresOf(model, sliders, context).map((measure, index) => {
    const rise = sliders[index].encoding.field.levels
      ? (measure.at(-1) ?? 0) - measure[0]
      : measure[1];
    return rise < 0 ? -1 : 1;
  });
}

/** The trade-offs between the sliders, over the candidates. */
export function tradeoffsAmong(
  model: Model,
  { catalog, rows }: Candidates,
  sliders: readonly Slider[],
  { method = "correlation", context }: Comparison,
): number[][] {
  const matrices =
    kept.get(rows) ??
    new LRUCache<string, number[][]>({
      maxSize: KEPT_ENTRIES,
      sizeCalculation: (matrix, key) => matrix.length ** 2 + key.length,
    });
  kept.set(rows, matrices);
  const measures = measuresOf(model, sliders, context);
  const key = JSON.stringify([
    method,
    sliders.map(({ encoding }, index) => [encoding.column, measures[index].map(Math.fround)]),
  ]);
  // Of more items than fit, an evenly spaced sample.
  const size = Math.min(rows.length, Math.floor(MOST_VALUES / sliders.length));
  const toColumn = ({ encoding }: Slider, index: number): Vector => {
    const [cells, measure] = [catalog.column(encoding.column), measures[index]];
    return new Float64Array(size).map((_, at) => {
      const cell = cells[rows[Math.floor((at * rows.length) / size)]];
      return encoding.field.levels ? measure[cell] : measure[0] + measure[1] * cell;
    });
  };
  const matrix = matrices.get(key) ?? tradeoffMatrix(method, sliders.map(toColumn));
  matrices.set(key, matrix);
  return matrix;
}
