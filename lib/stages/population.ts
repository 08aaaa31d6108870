import { z } from "zod";
import { learnBelief } from "../learn/bayesian/learner.ts";
import { factorCholesky } from "../math/cholesky.ts";
import { type Weight, weightsSchema } from "../model/definition.ts";
import { blockCurves } from "../model/encoding.ts";
import type { Model } from "../model/model.ts";
import {
  describeCurves,
  describeWeights,
  inOrder,
  inUnits,
  nameBlocks,
  nameLevels,
  naturalWeights,
} from "../model/weights.ts";
import { importanceSchema, stateSchema } from "./state.ts";

const { curves, ideal } = stateSchema.shape;

export const priorSchema = z.object({
  count: z
    .int()
    .describe("The users that it was fitted on. Under 10, this is the model's own prior."),
  isServed: z
    .boolean()
    .describe(
      "False where the model's own prior stands, as it does if a fit predicts users worse.",
    ),
  mean: weightsSchema,
  spread: weightsSchema,
  curves,
  ideal,
  importance: importanceSchema,
  slipRate: z.number().describe("The share of answers that seem to be mistakes."),
});

/** The standard deviation of each weight between users. All of a sparse attribute's values share one. */
function spreadOf(model: Model): Record<string, Weight> {
  const { prior, directed, factorCount: size } = model;
  const root = learnBelief(model, []).covariance;
  factorCholesky(root, size);
  // Natural weights are linear in the factors' weights, so their variances add up over the root's columns.
  const columns = directed.map((_, column) =>
    inUnits(
      model,
      prior.weights.map((_, row) => (row < column ? 0 : root[row * size + column])),
    ),
  );
  const dense = model.encodings.map((encoding): [string, Weight] => {
    const natural = columns.map((weights) =>
      blockCurves(encoding, weights).map((curve) => naturalWeights(encoding, curve)),
    );
    const blocks = natural[0].map((levels, block) =>
      nameLevels(
        encoding,
        levels.map((_, k) => Math.hypot(...natural.map((each) => each[block][k]))),
      ),
    );
    return [encoding.name, nameBlocks(encoding, blocks)];
  });
  const sparse = model.groups.map(({ name }, group): [string, Weight] => [
    name,
    Math.sqrt(prior.labels[group].variance) * prior.unit,
  ]);
  return inOrder(model, [...dense, ...sparse]);
}

/** `model` has the population, fitted on `count` users, as its prior. */
export function priorOf(model: Model, count: number): z.infer<typeof priorSchema> {
  const { weights, belief, isFitted = false } = model.prior;
  const { weights: mean, importance } = describeWeights(model, { weights, labels: [] });
  const { slipRate } = belief;
  return {
    count,
    isServed: isFitted,
    mean,
    spread: spreadOf(model),
    ...describeCurves(model, weights),
    importance,
    slipRate,
  };
}
