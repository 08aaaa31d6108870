import { factorCholesky } from "../../math/cholesky.ts";
import type { Weights } from "../../model/definition.ts";
import { factorLabels } from "../../model/encoding.ts";
import type { Model } from "../../model/model.ts";
import type { Belief } from "../../model/prior.ts";
import {
  describeWeights,
  nameBlocks,
  naturalBlocks,
  type WeightsByName,
} from "../../model/weights.ts";
import { beliefWeights, learnBelief } from "../bayesian/learner.ts";

/** A fitted prior, as JSON. It names its factors, so that it outlasts changes to the model. */
export interface Population {
  /** The users that it was fitted on. */
  readonly count: number;
  /** Each with the factor units per natural unit that it was fitted in. */
  readonly factors: readonly { readonly label: string; readonly slope: number }[];
  readonly mean: readonly number[];
  readonly covariance: readonly (readonly number[])[];
  readonly noise: number;
  readonly slipRate: number;
}

function factorsOf({ encodings }: Model): Population["factors"] {
  const labelled = encodings.flatMap((encoding) =>
    factorLabels(encoding).map((label) => ({ label, slope: encoding.slope })),
  );
  return [...labelled, { label: "none", slope: 1 }];
}

export function toPopulation(
  model: Model,
  belief: Belief,
  kept: readonly number[],
  count: number,
): Population {
  const factors = factorsOf(model);
  return {
    count,
    factors: kept.map((k) => factors[k]),
    mean: kept.map((k) => belief.mean[k]),
    covariance: kept.map((row) => kept.map((k) => belief.covariance[row * model.factorCount + k])),
    noise: belief.noise,
    slipRate: belief.slipRate,
  };
}

/** The model with the population as its prior. A factor that the fit did not see keeps its own. */
export function withPopulation(model: Model, population: Population | null): Model {
  if (!population || population.factors.length === 0) return model;
  const own = model.prior.belief;
  const places = new Map(population.factors.map(({ label }, place) => [label, place]));
  const sources = factorsOf(model).map(({ label, slope }) => {
    const place = places.get(label);
    return place === undefined
      ? undefined
      : { place, scale: population.factors[place].slope / slope };
  });
  const mean = own.mean.map((entry, k) =>
    sources[k] ? population.mean[sources[k].place] * sources[k].scale : entry,
  );
  const covariance = own.covariance.map((entry, index) => {
    const [row, column] = [sources[Math.floor(index / mean.length)], sources[index % mean.length]];
    if (row && column)
      return population.covariance[row.place][column.place] * row.scale * column.scale;
    return row || column ? 0 : entry;
  });
  const belief = { mean, covariance, noise: population.noise, slipRate: population.slipRate };
  const expected = beliefWeights(learnBelief(belief, model.directed, []), model.directed);
  const weights = expected.map((weight, k) => (sources[k] ? weight : model.prior.weights[k]));
  return { ...model, prior: { ...model.prior, weights, belief, isFitted: true } };
}

export interface PriorSummary {
  readonly mean: Weights;
  /** The standard deviation of each weight between users. */
  readonly spread: Weights;
  readonly importance: WeightsByName["importance"];
  readonly slipRate: number;
}

export function describePrior(model: Model): PriorSummary {
  const { prior, directed, factorCount: size } = model;
  const root = learnBelief(prior.belief, directed, []).covariance;
  factorCholesky(root, size);
  // Natural weights are linear in the factors' weights, so their variances add up over the root's columns.
  const columns = directed.map((_, column) =>
    naturalBlocks(
      model,
      prior.weights.map((_, row) => (row < column ? 0 : root[row * size + column])),
    ),
  );
  const spread = columns[0].map((blocks, attribute) =>
    blocks.map((levels, block) =>
      levels.map((_, k) => Math.hypot(...columns.map((each) => each[attribute][block][k]))),
    ),
  );
  const { weights: mean, importance } = describeWeights(model, prior.weights);
  return { mean, spread: nameBlocks(model, spread), importance, slipRate: prior.belief.slipRate };
}
