// A user's weights in the attributes' own names and units.
import { type Curve, line, type Point, scoreAt } from "../math/curve.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Context } from "./context.ts";
import type { Weight, Weights } from "./definition.ts";
import {
  blockCurves,
  blockShares,
  type Encoding,
  isCurved,
  momentsOf,
  scoreCurve,
} from "./encoding.ts";
import type { Model } from "./model.ts";
import type { LabelBelief } from "./prior.ts";

/** All that gives an option its score. */
export interface Taste {
  /** Per factor. */
  readonly weights: Vector;
  /** Where the user's scores for labels differ from the crowd's. */
  readonly labels: readonly LabelBelief[];
}

/** For each value of the context that an attribute varies by, or else the one. */
type PerBlock<T> = T | Record<string, T>;

export function keyed<T>(keys: readonly string[], entries: readonly T[]): Record<string, T> {
  return Object.fromEntries(keys.map((key, index) => [key, entries[index]]));
}

export function nameBlocks<T>({ by }: Encoding, blocks: readonly T[]): PerBlock<T> {
  return by ? keyed(by.values, blocks) : blocks[0];
}

/** The score of each level or else, alone, the slope of the line that lies closest over the items. */
export function naturalWeights(encoding: Encoding, curve: Curve): number[] {
  const { field, cells, shares, ends } = encoding;
  if (field.levels) return field.levels.map((_, cell) => scoreAt(curve, cell) + 0);
  if (!isCurved(encoding)) return [curve.slopes[0] + 0];
  const [middle, deviation] = momentsOf(encoding, line(1));
  if (!(deviation > 0 && cells.length > 1))
    return [(scoreAt(curve, ends[1]) - scoreAt(curve, ends[0])) / (ends[1] - ends[0])];
  const [mean] = momentsOf(encoding, curve);
  const along = cells.map(
    (cell, at) => shares[at] * (cell - middle) * (scoreAt(curve, cell) - mean),
  );
  return [sum(along) / deviation ** 2 + 0];
}

export function nameLevels({ field }: Encoding, natural: readonly number[]): Weight {
  return field.levels ? keyed(field.levels, natural) : natural[0];
}

export function pointsOf(curve: Curve): Point[] {
  return curve.knots.map((value, index) => [value, scoreAt(curve, value, index + 1) + 0]);
}

/** A peak must stand this share of the curve's height above both ends. */
const LEAST_PEAK = 0.01;

function peakOf({ ends: [low, high] }: Encoding, curve: Curve): number | undefined {
  const points = pointsOf(curve).filter(([value]) => value >= low && value <= high);
  const scores = points.map(([, score]) => score);
  const top = Math.max(...scores);
  const lead = top - Math.max(scores[0], scores[scores.length - 1]);
  return lead > LEAST_PEAK * (top - Math.min(...scores))
    ? points[scores.indexOf(top)][0]
    : undefined;
}

export function inUnits({ prior }: Model, weights: Vector): Vector {
  return prior.unit === 1 ? weights : weights.map((weight) => weight * prior.unit);
}

/** The scores of one group's labels: the user's own and, `withCrowd`, the crowd's for the others. */
export function labelScores(
  { prior }: Model,
  { labels }: Taste,
  group: number,
  withCrowd: boolean,
): Record<string, number> {
  const { places, means } = prior.labels[group];
  // An item's id may be `__proto__`.
  const scores: Record<string, number> = Object.create(null);
  if (withCrowd) for (const [label, place] of places) scores[label] = means[place] * prior.unit;
  for (const [own, label, mean] of labels) if (own === group) scores[label] = mean * prior.unit;
  return scores;
}

/** In the order of the attributes. */
export function inOrder<T>({ fields }: Model, entries: [string, T][]): Record<string, T> {
  const byName = new Map(entries);
  return Object.fromEntries([...fields.keys()].map((name) => [name, byName.get(name) as T]));
}

const crowdSquares = new WeakMap<readonly number[], number>();

/** How far a sparse attribute moves the score from item to item, if its known labels are the common ones. */
function labelDeviation(model: Model, { labels }: Taste, group: number): number {
  const { places, means } = model.prior.labels[group];
  if (!crowdSquares.has(means)) crowdSquares.set(means, sum(means.map((mean) => mean * mean)));
  let [squares, count] = [crowdSquares.get(means) ?? 0, means.length];
  for (const [own, label, mean] of labels) {
    if (own !== group) continue;
    const place = places.get(label);
    squares += mean ** 2 - (place === undefined ? 0 : means[place] ** 2);
    if (place === undefined) count++;
  }
  const { perItem = 1, variety = 1 } = model.groups[group].scale ?? {};
  return Math.sqrt((perItem * Math.max(0, squares)) / Math.max(variety, count, 1));
}

/** Each attribute's share of how far the score moves from item to item. All zero if it never does. */
export function importanceOf(
  model: Model,
  taste: Taste,
  context?: Context,
): Record<string, number> {
  const deviations = model.encodings.map((encoding): [string, number] => {
    const curves = context
      ? [scoreCurve(encoding, taste.weights, blockShares(encoding, context))]
      : blockCurves(encoding, taste.weights);
    const each = curves.map((curve) => momentsOf(encoding, curve)[1]);
    return [encoding.name, (encoding.occurrence * sum(each)) / each.length];
  });
  model.groups.forEach(({ name, field }, group) => {
    if (field) deviations.push([name, labelDeviation(model, taste, group)]);
  });
  const total = sum(deviations.map(([, deviation]) => deviation)) || 1;
  return inOrder(
    model,
    deviations.map(([name, deviation]) => [name, deviation / total]),
  );
}

export interface WeightsByName {
  readonly weights: Weights;
  readonly importance: Record<string, number>;
}

export function describeWeights(model: Model, taste: Taste, withCrowd = true): WeightsByName {
  const weights = inUnits(model, taste.weights);
  const entries = model.encodings.map((encoding): [string, Weight] => {
    const blocks = blockCurves(encoding, weights).map((curve) => naturalWeights(encoding, curve));
    const named = blocks.map((natural) => nameLevels(encoding, natural));
    return [encoding.name, nameBlocks(encoding, named)];
  });
  model.groups.forEach(({ name, field }, group) => {
    if (field) entries.push([name, labelScores(model, taste, group, withCrowd)]);
  });
  return { weights: inOrder(model, entries), importance: importanceOf(model, taste) };
}

/** An object of the entries that have a value, or nothing if none has. */
export function ifAny<T>(entries: [string, T | undefined][]): Record<string, T> | undefined {
  const present = entries.filter((entry): entry is [string, T] => entry[1] !== undefined);
  return present.length > 0 ? Object.fromEntries(present) : undefined;
}

interface CurvesByName {
  readonly curves?: Record<string, PerBlock<Point[]>>;
  readonly ideal?: Record<string, PerBlock<number>>;
}

export function describeCurves(model: Model, weights: Vector): CurvesByName {
  const scaled = inUnits(model, weights);
  const curved = model.encodings.filter(isCurved).map((encoding) => {
    const curves = blockCurves(encoding, scaled);
    const peaks = curves.map((curve) => peakOf(encoding, curve));
    const ideal = encoding.by ? ifAny(Object.entries(keyed(encoding.by.values, peaks))) : peaks[0];
    return { name: encoding.name, points: nameBlocks(encoding, curves.map(pointsOf)), ideal };
  });
  return {
    curves: ifAny(curved.map(({ name, points }) => [name, points])),
    ideal: ifAny<PerBlock<number>>(curved.map(({ name, ideal }) => [name, ideal])),
  };
}
