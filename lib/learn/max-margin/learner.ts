import type { Vector } from "../../math/vector.ts";
import type { Model } from "../../model/model.ts";
import { type Inequality, maxMarginProgram } from "./program.ts";
import { minimizeHinges } from "./working-set.ts";

/** ARNAULD's maximum-margin learner. A factor that no answer touches keeps its prior weight. */
export function learnMaxMargin(
  model: Model,
  constraints: readonly Inequality[],
): { weights: Vector; verified: boolean } {
  const weights = model.prior.weights.slice();
  const program = maxMarginProgram(model, constraints);
  const { point, verified } = minimizeHinges(program);
  program.factors.forEach((factor, column) => {
    const weight = weights[factor] + point[column];
    weights[factor] = model.directed[factor] ? Math.max(weight, 0) : weight;
  });
  return { weights, verified };
}
