import { allOf, type Candidates } from "../candidates/select.ts";
import type { Curve } from "../math/curve.ts";
import type { Vector } from "../math/vector.ts";
import { type Catalog, derive } from "../model/catalog.ts";
import type { Context } from "../model/context.ts";
import { blockShares, type Encoding, knotsOf, scoreCurve } from "../model/encoding.ts";
import type { LabelLists } from "../model/labels.ts";
import type { Model } from "../model/model.ts";
import type { LabelPrior } from "../model/prior.ts";
import { inUnits, type Taste } from "../model/weights.ts";
import { countSteps } from "../work.ts";

/** Adds each row's share to `scores`, but for an unknown value. Gives how many of those there were. */
type Adder = (rows: Int32Array, scores: Vector) => number;

/** One attribute's, or the appeal's, share of the score. */
interface Part {
  readonly name: string;
  /** NaN where the value is unknown. */
  readonly cells?: Vector;
  readonly add: Adder;
}

/** `scoreAt`, written out. Two rows at a time, which also keeps V8 from inlining it into slower code. */
function addShares(
  cells: Vector,
  pieces: Uint8Array,
  { bases, slopes }: Curve,
  rows: Int32Array,
  scores: Vector,
): number {
  let gaps = 0;
  const half = rows.length >> 1;
  for (let at = 0; at < half; at++) {
    const first = rows[at];
    const second = rows[at + half];
    const left = bases[pieces[first]] + slopes[pieces[first]] * cells[first];
    const right = bases[pieces[second]] + slopes[pieces[second]] * cells[second];
    if (Number.isNaN(left)) gaps++;
    else scores[at] += left;
    if (Number.isNaN(right)) gaps++;
    else scores[at + half] += right;
  }
  if (rows.length > 2 * half) {
    const last = rows[2 * half];
    const share = bases[pieces[last]] + slopes[pieces[last]] * cells[last];
    if (Number.isNaN(share)) gaps++;
    else scores[2 * half] += share;
  }
  return gaps;
}

function densePart(catalog: Catalog, encoding: Encoding, weights: Vector, context?: Context): Part {
  const curve = scoreCurve(encoding, weights, blockShares(encoding, context));
  const cells = catalog.column(encoding.column);
  const pieces = catalog.pieces(encoding.column, knotsOf(encoding));
  const add: Adder = (rows, scores) => addShares(cells, pieces, curve, rows, scores);
  return { name: encoding.name, cells, add };
}

/** The crowd's score for each of a column's labels or, with no `lists`, for each row's id. */
function crowdScores(catalog: Catalog, prior: LabelPrior, lists?: LabelLists): Vector {
  const { places, means } = prior;
  const scoreOf = (label = ""): number => means[places.get(label) ?? -1] ?? 0;
  if (!lists) return catalog.byId(means, scoreOf);
  return derive(catalog, prior, () => Float64Array.from(lists.labels, (label) => scoreOf(label)));
}

function labelPart(model: Model, catalog: Catalog, taste: Taste, group: number): Part[] {
  const { name, column } = model.groups[group];
  const { unit } = model.prior;
  const prior = model.prior.labels[group];
  const own = taste.labels.filter(([each]) => each === group);
  if (column === undefined && own.length === 0 && prior.places.size === 0) return [];
  const lists = column === undefined ? undefined : (catalog.lists[column] as LabelLists);
  const table = crowdScores(catalog, prior, lists).slice();
  for (const [, label, mean] of own)
    table[(lists ? lists.codeOf(label) : catalog.rowOf(label)) ?? -1] = mean;
  if (column === undefined || !lists) {
    const add: Adder = (rows, scores) => {
      for (let at = 0; at < rows.length; at++) scores[at] += unit * table[rows[at]];
      return 0;
    };
    return [{ name, add }];
  }
  const [cells, { starts, codes }] = [catalog.column(column), lists];
  const add: Adder = (rows, scores) => {
    let gaps = 0;
    for (let at = 0; at < rows.length; at++) {
      const cell = cells[rows[at]];
      let share = 0;
      if (Number.isNaN(cell)) gaps++;
      else
        for (let k = starts[cell | 0], end = starts[(cell | 0) + 1]; k < end; k++)
          share += table[codes[k]];
      scores[at] += unit * share;
    }
    return gaps;
  };
  return [{ name, cells, add }];
}

function partsOf(model: Model, catalog: Catalog, taste: Taste, context?: Context): Part[] {
  const weights = inUnits(model, taste.weights);
  return [
    ...model.encodings.map((encoding) => densePart(catalog, encoding, weights, context)),
    ...model.groups.flatMap((_, group) => labelPart(model, catalog, taste, group)),
  ];
}

/** Over the rows that have a value for it. */
function averageShare({ add }: Part, rows: Int32Array): number {
  countSteps(4 * rows.length);
  const shares = new Float64Array(rows.length);
  const known = rows.length - add(rows, shares);
  let total = 0;
  for (let at = 0; at < shares.length; at++) total += shares[at];
  return total / (known || 1);
}

/** An unknown value takes the average share, so that no item wins or loses by lacking one. */
function fillGaps({ cells }: Part, rows: Int32Array, scores: Vector, average: number): void {
  if (!cells) return;
  for (let at = 0; at < rows.length; at++) if (Number.isNaN(cells[rows[at]])) scores[at] += average;
}

interface Scored {
  readonly taste: Taste;
  readonly context: string;
  /** Of the known values alone, which is the same among any other rows. */
  readonly sums: Vector;
  /** The parts that some row has no value for. */
  readonly gappy: readonly Part[];
  readonly scores: Vector;
}

/** Confidence, the next question and the ranking all score the same rows, or some of them, by the same taste. */
const latest = new WeakMap<Int32Array, Scored>();
/** Kept apart, since every user comes back to a newcomer's. */
const newcomers = new WeakMap<Int32Array, Scored>();

/** One for each of the candidates' rows. O(rows * attributes). The result must not be changed. */
export function scoreCandidates(
  model: Model,
  { catalog, rows }: Candidates,
  taste: Taste,
  context?: Context,
): Vector {
  const key = JSON.stringify(context ?? null);
  const kept = taste.weights === model.prior.weights ? newcomers : latest;
  const [known, whole] = [rows, allOf(catalog).rows].map((each) => {
    const last = kept.get(each);
    const isSame = last?.taste.weights === taste.weights && last.taste.labels === taste.labels;
    return isSame && last.context === key ? last : undefined;
  });
  if (known) return known.scores;
  const sums = new Float64Array(rows.length);
  if (whole) for (let at = 0; at < rows.length; at++) sums[at] = whole.sums[rows[at]];
  const gappy =
    whole?.gappy ??
    partsOf(model, catalog, taste, context).filter(({ add }) => {
      countSteps(4 * rows.length);
      return add(rows, sums) > 0;
    });
  const scores = gappy.length > 0 ? sums.slice() : sums;
  for (const part of gappy) fillGaps(part, rows, scores, averageShare(part, rows));
  kept.set(rows, { taste, context: key, sums, gappy, scores });
  return scores;
}

export interface Shares {
  readonly name: string;
  /** One for each of the rows that were asked about. */
  readonly shares: Vector;
  /** Over all the candidates. */
  readonly average: number;
}

/** What each attribute, and the appeal once any is known, adds to the scores of the `shown` rows. */
export function explainScores(
  model: Model,
  { catalog, rows }: Candidates,
  taste: Taste,
  context: Context | undefined,
  shown: Int32Array,
): Shares[] {
  return partsOf(model, catalog, taste, context).map((part) => {
    const [shares, average] = [new Float64Array(shown.length), averageShare(part, rows)];
    if (part.add(shown, shares) > 0) fillGaps(part, shown, shares, average);
    return { name: part.name, shares, average };
  });
}

/**
 * The places of the highest scores, best first, and equal scores in the order of their places.
 * O(scores * log limit): candidates gather in a buffer, which is cut back whenever it doubles.
 */
export function bestPlaces(scores: Vector, limit: number): number[] {
  const byScore = (left: number, right: number): number =>
    scores[right] - scores[left] || left - right;
  let places: number[] = [];
  let floor = -Infinity;
  for (let at = 0; at < scores.length; at++) {
    if (scores[at] > floor && places.push(at) >= 2 * limit) {
      places = places.sort(byScore).slice(0, limit);
      floor = scores[places[limit - 1]];
    }
  }
  return places.sort(byScore).slice(0, limit);
}
