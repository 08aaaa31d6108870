// As much of the candidates as questions and confidence weigh.
import type { Candidates } from "../candidates/select.ts";
import type { Fit } from "../learn/solve.ts";
import { type Random, randomIndex, seededRandom, shuffle } from "../math/random.ts";
import { sum } from "../math/vector.ts";
import type { Context } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { believeScores, type ScoreBelief } from "./loadings.ts";
import { type Estimate, type Projected, project } from "./projection.ts";
import { bestPlaces, scoreCandidates } from "./scores.ts";

export interface Shortlist extends Projected, Omit<Candidates, "rows"> {
  readonly rows: readonly number[];
  /** The options from here on are a fair sample of the candidates. */
  readonly firstTypical: number;
}

/** Every pair of a shortlist is weighed, so its square bounds the work of picking a question. */
export const SHORTLIST = 100;
const LEADERS = 50;
/** Of all shortlists together. */
const MOST_OPTIONS = 500;

/** Whether `shortlistsOf` leaves nothing out. */
export function fitsWhole(sets: readonly Candidates[]): boolean {
  const total = sum(sets.map(({ rows }) => rows.length));
  return total <= MOST_OPTIONS && sets.every(({ rows }) => rows.length <= SHORTLIST);
}

/** All the rows of a small set. Of a large one, the present leaders and then a sample of the rest. */
function pickRows(
  model: Model,
  given: Candidates,
  fit: Fit,
  context: Context | undefined,
  random: Random,
): Pick<Shortlist, "rows" | "firstTypical"> {
  // Plain items tie until they are answered about. In a fixed order, everyone would be asked about the first few.
  const candidates =
    model.fields.size === 0
      ? { ...given, rows: Int32Array.from(shuffle([...given.rows], random)) }
      : given;
  const { rows, sampleFrom = 0 } = candidates;
  if (rows.length <= SHORTLIST) return { rows: [...rows], firstTypical: sampleFrom };
  const places = new Set(bestPlaces(scoreCandidates(model, candidates, fit, context), LEADERS));
  const firstTypical = places.size;
  while (places.size < SHORTLIST) places.add(randomIndex(rows.length, random));
  return { rows: Array.from(places, (place) => rows[place]), firstTypical };
}

export interface Shortlists {
  readonly estimate: Estimate;
  readonly lists: readonly Shortlist[];
  /** Of all the lists' options. It is worked out when it is first wanted. */
  scores(): ScoreBelief;
}

export function withScores(estimate: Estimate, lists: readonly Shortlist[]): Shortlists {
  let scores: ScoreBelief | undefined;
  return { estimate, lists, scores: () => (scores ??= believeScores(lists, estimate.belief)) };
}

/** By the first set's rows. An answer's confidence and its next question weigh the same options. */
const latest = new WeakMap<Int32Array, { fit: Fit; key: string; shortlists: Shortlists }>();

/**
 * For the sets with at least `fewest` options or, of too many, for a sample of them. Samples are
 * drawn by the belief and the `salt`.
 */
export function shortlistsOf(
  model: Model,
  sets: readonly Candidates[],
  fit: Fit,
  context: Context | undefined,
  { salt = "", fewest = 2 } = {},
): Shortlists {
  const key = JSON.stringify([context, salt, fewest]);
  const isOneList = sets.length === 1 && !sets[0].place;
  const known = isOneList ? latest.get(sets[0].rows) : undefined;
  if (known?.fit === fit && known.key === key) return known.shortlists;
  const random = seededRandom(`${sum(fit.belief.mean).toPrecision(4)} ${salt}`);
  const picked: Omit<Shortlist, keyof Projected>[] = [];
  let total = 0;
  for (const candidates of fitsWhole(sets) ? sets : shuffle(sets, random)) {
    if (total >= MOST_OPTIONS) break;
    if (candidates.rows.length < fewest) continue;
    picked.push({ ...candidates, ...pickRows(model, candidates, fit, context, random) });
    total += picked[picked.length - 1].rows.length;
  }
  const { estimate, projected } = project(model, fit, picked, context);
  const shortlists = withScores(
    estimate,
    picked.map((list, index) => ({ ...list, ...projected[index] })),
  );
  if (isOneList) latest.set(sets[0].rows, { fit, key, shortlists });
  return shortlists;
}
