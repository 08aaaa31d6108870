// A population prior as it is stored, and as a model's prior.

import { z } from "zod";
import { scaleSchema } from "../../attributes/kind.ts";
import { factorCholesky } from "../../math/cholesky.ts";
import { diagonal } from "../../math/matrix.ts";
import type { LabelGroup } from "../../model/encoding.ts";
import { own } from "../../model/fields.ts";
import { createModel, type Model } from "../../model/model.ts";
import { type Belief, type LabelPrior, UNBENT } from "../../model/prior.ts";
import { TUNING } from "../../tuning.ts";
import { beliefWeights, learnBelief } from "../bayesian/learner.ts";

const numbers = z.array(z.number());

const crowdSchema = z.object({
  /** The attribute, or empty for the items' appeal. */
  name: z.string(),
  variance: z.number().positive(),
  crowdVariance: z.number().positive(),
  labels: z.array(z.string()),
  means: numbers,
  variances: numbers,
});

/** It names its factors, so that it outlasts changes to the model. Release 0.1 had no optional field. */
export const populationSchema = z
  .object({
    /** The users that it was fitted on. */
    count: z.int(),
    /** Each with the factor units per natural unit that it was fitted in. */
    factors: z.array(z.object({ label: z.string(), slope: z.number() })),
    mean: numbers,
    covariance: z.array(numbers),
    noise: z.number().positive(),
    slipRate: z.number().min(0).max(1),
    crowds: z.array(crowdSchema).optional(),
    /** Where among all users the next fit's pass over the labels starts, from 0 to 1. */
    resumeAt: z.number().optional(),
    /** For a model with no items: how values are spread over the options that users met. */
    scales: z.record(z.string(), scaleSchema).optional(),
    /** And how large the differences within one question are, against that. */
    occurrences: z.record(z.string(), z.number()).optional(),
  })
  .refine(
    ({ factors, mean, covariance, crowds = [] }) =>
      [mean, covariance, ...covariance].every(({ length }) => length === factors.length) &&
      crowds.every(
        ({ labels: { length }, means, variances }) =>
          length === means.length && length === variances.length,
      ),
    "is damaged; pass what fitPopulation gave, unchanged",
  );

export type Population = z.infer<typeof populationSchema>;
export type Crowd = z.infer<typeof crowdSchema>;

/** A bend also names the straight factor that it belongs to. */
function factorsOf({ encodings }: Model): (Population["factors"][number] & { of?: string })[] {
  const labelled = encodings.flatMap(({ field: { attribute }, by, factors }) =>
    (by?.values ?? [""]).flatMap((situation) => {
      const stem = [attribute.name, attribute.type, attribute.better, situation];
      return factors.map(({ label, slope, bend }) => ({
        label: JSON.stringify([...stem, ...label]),
        slope,
        of: bend === undefined ? undefined : JSON.stringify(stem),
      }));
    }),
  );
  return [...labelled, ...["none", "level", "spread"].map((label) => ({ label, slope: 1 }))];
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
    factors: kept.map((k) => ({ label: factors[k].label, slope: factors[k].slope })),
    mean: kept.map((k) => belief.mean[k]),
    covariance: kept.map((row) => kept.map((k) => belief.covariance[row * model.factorCount + k])),
    noise: belief.noise,
    slipRate: belief.slipRate,
  };
}

export function crowdName({ name, field }: LabelGroup): string {
  return field ? name : "";
}

/** JSON turns a number that is not finite into null. */
export function isSound({ mean, covariance, noise, slipRate, crowds = [] }: Population): boolean {
  const lists = [
    mean,
    [noise, slipRate],
    ...covariance,
    ...crowds.flatMap((each) => [each.means, each.variances]),
  ];
  if (!lists.every((list) => list.every(Number.isFinite))) return false;
  const root = Float64Array.from(covariance.flat());
  factorCholesky(root, mean.length);
  return noise > 0 && diagonal(root).every((entry) => entry > 0 && entry < Infinity);
}

/** The model on the scales of the options that its users met, where it has no items to give it any. */
export function withScales(model: Model, { scales, occurrences }: Partial<Population>): Model {
  if (model.scales.source !== "ranges" || !scales) return model;
  const scaled = createModel(model.definition, { source: "ranges", attributes: scales });
  const encodings = scaled.encodings.map((encoding) => ({
    ...encoding,
    occurrence: own(occurrences, encoding.name) ?? 1,
  }));
  return { ...scaled, encodings };
}

/** The model with the population as its prior. A factor that the fit did not see keeps its own. */
export function withPopulation(plain: Model, population: Population | null): Model {
  const isEmpty = population?.factors.length === 0 && !population.crowds;
  if (!population || isEmpty || !isSound(population)) return plain;
  const model = withScales(plain, population);
  const own = model.prior.belief;
  const places = new Map(population.factors.map(({ label }, place) => [label, place]));
  const sources = factorsOf(model).map(({ label, slope, of = "" }) => {
    const place = places.get(label);
    if (place !== undefined) return { place, scale: population.factors[place].slope / slope };
    return { scale: places.has(of) ? Math.sqrt(UNBENT) : 1 };
  });
  const mean = own.mean.map((entry, k) => {
    const { place, scale } = sources[k];
    return (place === undefined ? entry : population.mean[place]) * scale;
  });
  const covariance = own.covariance.map((entry, index) => {
    const [row, column] = [sources[Math.floor(index / mean.length)], sources[index % mean.length]];
    const scale = row.scale * column.scale;
    if (row.place === undefined || column.place === undefined)
      return row.place === column.place ? entry * scale : 0;
    return population.covariance[row.place][column.place] * scale;
  });
  const { noise, slipRate } = population;
  const labels = model.groups.map((group, index): LabelPrior => {
    const crowd = population.crowds?.find(({ name }) => name === crowdName(group));
    if (!crowd) return model.prior.labels[index];
    const places = new Map<string, number>();
    for (const label of crowd.labels) places.set(label, places.size);
    return { ...crowd, places };
  });
  const prior = {
    ...model.prior,
    belief: { mean, covariance, labels: [], noise, slipRate },
    labels,
  };
  const expected = beliefWeights(learnBelief({ ...model, prior }, []), model.directed);
  const weights = expected.map((weight, k) =>
    sources[k].place === undefined ? model.prior.weights[k] : weight,
  );
  const rival = { belief: { ...own, noise, slipRate }, chance: TUNING.unusualChance };
  return { ...model, prior: { ...prior, weights, rival, isFitted: true } };
}
