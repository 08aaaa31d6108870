// The kinds of user. Each is a population of its own, so all that reads a population reads a segment.
import { learnBelief } from "../learn/bayesian/learner.ts";
import type { Constraint, LabelTerm } from "../learn/constraints.ts";
import { PopulationFit, type Users } from "../learn/population/fit.ts";
import {
  type Crowd,
  crowdName,
  isSound,
  type Population,
  toPopulation,
  withPopulation,
} from "../learn/population/population.ts";
import { roundsFor, sweepWork, WORK } from "../learn/population/sample.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Model } from "../model/model.ts";
import { beliefAround, labelMoments } from "../model/prior.ts";
import { FEWEST_USERS, logEvidence } from "./holdout.ts";
import { fitMixture, type Mixture, type Space, USUAL_SWEEPS, weigh } from "./mixture.ts";
import type { Panel } from "./panel.ts";

/** Plain JSON. A population's `count` is the users who were placed in it. */
export interface Segmentation {
  readonly users: number;
  /** The largest first. */
  readonly segments: readonly Population[];
}

type Label = readonly [group: number, label: string];

/** The labels whose scores may differ between segments. Each adds a factor. */
const MOST_LABELS = 40;
const MOST_USERS = 2000;

function keyOf([group, label]: Label | LabelTerm): string {
  return `${group} ${label}`;
}

/** Those that enough users answered about, the most common first. */
function commonLabels(users: Users): Label[] {
  const met = new Map<string, { label: Label; users: number }>();
  for (const user of users) {
    const terms = new Map(user.flatMap(({ terms }) => terms.map((term) => [keyOf(term), term])));
    for (const [key, [group, label]] of terms)
      met.set(key, { label: [group, label], users: 1 + (met.get(key)?.users ?? 0) });
  }
  return [...met.values()]
    .filter((each) => each.users >= FEWEST_USERS)
    .sort((left, right) => right.users - left.users)
    .map(({ label }) => label);
}

/** The model's factors, and then these labels as factors too, so that likings for them can go together. */
function spaceOf(model: Model, labels: readonly Label[]): Space {
  const { factorCount } = model;
  const size = factorCount + labels.length;
  const blank = learnBelief(model, []);
  const [mean, covariance] = [new Float64Array(size), new Float64Array(size * size)];
  mean.set(blank.mean);
  for (let row = 0; row < factorCount; row++)
    covariance.set(
      blank.covariance.subarray(row * factorCount, (row + 1) * factorCount),
      row * size,
    );
  labels.forEach(([group, label], at) => {
    const k = factorCount + at;
    [mean[k], covariance[k * (size + 1)]] = labelMoments(model.prior.labels[group], label);
  });
  return {
    directed: new Array<boolean>(size).fill(false),
    shared: Object.values(model.slots),
    prior: { labels: model.prior.labels, belief: { ...blank, mean, covariance } },
  };
}

function inSpace(users: Users, factorCount: number, labels: readonly Label[]): Users {
  if (labels.length === 0) return users;
  const places = new Map(labels.map((label, at) => [keyOf(label), factorCount + at]));
  const widen = (constraint: Constraint): Constraint => {
    const difference = new Float64Array(factorCount + labels.length);
    difference.set(constraint.difference);
    for (const term of constraint.terms) difference[places.get(keyOf(term)) ?? -1] = term[2];
    const terms = constraint.terms.filter((term) => !places.has(keyOf(term)));
    return { ...constraint, difference, terms };
  };
  return users.map((user) => user.map(widen));
}

/** One component. Of the crowd's scores it keeps only the `common` ones, which tell on nobody. */
function toSegment(
  model: Model,
  { covariance: wide }: Mixture,
  mean: Vector,
  labels: readonly Label[],
  common: readonly Label[],
): Population {
  const { factorCount: size, prior, directed, groups } = model;
  const covariance = prior.belief.covariance.map(
    (_, index) => wide[Math.floor(index / size) * mean.length + (index % size)],
  );
  const belief = beliefAround(mean.slice(0, size), { ...prior.belief, covariance }, directed);
  const places = new Map(labels.map((label, at) => [keyOf(label), size + at]));
  const crowds = groups.map((each, group): Crowd => {
    const own = common.filter((label) => label[0] === group);
    const { variance, crowdVariance } = prior.labels[group];
    const moments = own.map((label) => {
      const k = places.get(keyOf(label));
      if (k === undefined) return labelMoments(prior.labels[group], label[1]);
      return [mean[k], wide[k * (mean.length + 1)]];
    });
    const least = Math.min(variance, ...moments.map(([, total]) => total));
    return {
      name: crowdName(each),
      variance: least,
      crowdVariance: crowdVariance + variance - least,
      labels: own.map(([, label]) => label),
      means: moments.map(([score]) => score),
      variances: moments.map(([, total]) => total - least),
    };
  });
  return { ...toPopulation(model, belief, [...directed.keys()], 0), crowds };
}

/** For a user's constraints under each segment's model, gives the chance that they belong to each. */
export function segmentChances(
  segments: readonly { model: Model; share: number }[],
  user: readonly Constraint[],
): number[] {
  return weigh(segments.map(({ model, share }) => Math.log(share) + logEvidence(model, user)))
    .chances;
}

export function findSegments({ model: own, seen, users: panel }: Panel): Segmentation {
  const everyone = panel.map(({ constraints }) => constraints);
  if (everyone.length < FEWEST_USERS) return { users: everyone.length, segments: [] };
  const fit = new PopulationFit(own, everyone);
  const appealRounds = Math.ceil(roundsFor(own) / 2);
  fit.learn(everyone, roundsFor(own) - appealRounds, true);
  fit.learn([], appealRounds);
  const model = withPopulation(own, fit.population());

  const common = commonLabels(everyone);
  // Beside attributes, a user's own liking for an item cannot be told from their noise.
  const labels = common
    .filter(([group]) => model.groups[group].field || model.fields.size === 0)
    .slice(0, MOST_LABELS);
  const space = spaceOf(model, labels);
  const wide = { ...model, directed: [], factorCount: space.directed.length };
  const sweep = sum(everyone.map(({ length }) => sweepWork(wide, length))) / everyone.length;
  const count = Math.min(everyone.length, MOST_USERS, Math.ceil(WORK / USUAL_SWEEPS / sweep));
  const sample = inSpace(everyone.slice(0, count), model.factorCount, labels);
  const mixture = fitMixture(space, sample, (2 * WORK) / (count * sweep));

  let kinds = mixture.means.map((mean, at) => {
    const population = { ...toSegment(model, mixture, mean, labels, common), ...seen };
    // These users' constraints are already on the scales that they saw.
    const start = withPopulation(own, { ...population, scales: undefined });
    return { population, model: start, share: mixture.shares[at] };
  });
  for (kinds = kinds.filter(({ population }) => isSound(population)); kinds.length > 0; ) {
    const counts = kinds.map(() => 0);
    for (const user of everyone) {
      const chances = kinds.length > 1 ? segmentChances(kinds, user) : [1];
      counts[chances.indexOf(Math.max(...chances))]++;
    }
    const fewest = Math.min(...counts);
    if (fewest >= FEWEST_USERS) {
      const segments = kinds.map(({ population }, at) => ({ ...population, count: counts[at] }));
      return { users: everyone.length, segments: segments.sort((a, b) => b.count - a.count) };
    }
    kinds.splice(counts.indexOf(fewest), 1);
  }
  return { users: everyone.length, segments: [] };
}
