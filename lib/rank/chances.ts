import type { Candidates } from "../candidates/select.ts";
import type { Fit } from "../learn/solve.ts";
import { normalCdf } from "../math/normal.ts";
import { dot, largest, sum, type Vector } from "../math/vector.ts";
import type { Context } from "../model/context.ts";
import { averageFeatures } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { centred, drawScores } from "./draws.ts";
import { believeScores, type ScoreBelief } from "./loadings.ts";
import { project, withOption } from "./projection.ts";
import { bestPlaces } from "./scores.ts";
import { SHORTLIST } from "./shortlist.ts";

interface Chances {
  /** That the user would pick the candidate at this place out of them all. */
  readonly of: (place: number) => number;
  /** That they would pick none, where that is on offer. */
  readonly none: number | undefined;
}

/** The logistic curve with this width, in units of the noise, is the closest to a pair's probit. */
const LOGIT_WIDTH = Math.SQRT2 / 1.702;
/** Odds this far below the best, as a logarithm, add nothing. */
const HOPELESS = -30;
const BINS = 256;
const BISECTIONS = 30;
/** In standard deviations. No one of 100,000 items lies further out. */
const REACH = 6;

/** The chance that the user means each option: a softmax for their noise, over draws of their weights. */
function intendedChances(scores: ScoreBelief, noise: number): Vector {
  const sharpness = 1 / (LOGIT_WIDTH * noise);
  const chances = new Float64Array(scores.means.length);
  drawScores(scores, (odds, share) => {
    const best = largest(odds);
    for (let i = 0; i < odds.length; i++) {
      const behind = (odds[i] - best) * sharpness;
      odds[i] = behind < HOPELESS ? 0 : Math.exp(behind);
    }
    const scale = share / sum(odds);
    for (let i = 0; i < odds.length; i++) chances[i] += scale * odds[i];
  });
  return chances;
}

/**
 * Among many items, the winner is the one whose true score passes a level that just one is expected
 * to pass. Gives the chance of that by score, for true scores that stray by `deviation`.
 */
function passingChances(scores: Vector, deviation: number): (score: number) => number {
  const top = largest(scores);
  const width = (2 * REACH * deviation) / BINS;
  const binOf = (score: number): number => Math.min(BINS, Math.floor((top - score) / width));
  const counts = new Float64Array(BINS + 1);
  for (let row = 0; row < scores.length; row++) counts[binOf(scores[row])]++;
  let chances = counts;
  for (let left = BISECTIONS, low = -REACH, high = REACH; left > 0; left--) {
    const level = (low + high) / 2;
    chances = counts.map((_, bin) => normalCdf(-level - (bin * width) / deviation));
    if (dot(chances, counts) > 1) low = level;
    else high = level;
  }
  const total = dot(chances, counts);
  return (score) => chances[binOf(score)] / total;
}

/** Draws settle it among the leaders. The rest of a large catalog get a closed form. */
export function pickChances(
  model: Model,
  { catalog, rows }: Candidates,
  scores: Vector,
  fit: Fit,
  context: Context | undefined,
  offersNone: boolean,
): Chances {
  const count = scores.length + Number(offersNone);
  if (count < 2) return { of: () => 1, none: offersNone ? 1 : undefined };
  const leaders = bestPlaces(scores, SHORTLIST);
  const sets = [{ catalog, rows: leaders.map((place) => rows[place]) }];
  const { estimate, projected } = project(model, fit, sets, context);
  const { belief, scale } = centred(estimate, model.slots.none);
  const bar = offersNone && averageFeatures(model, context, model.slots.none).factors;
  const offered = bar ? withOption(projected[0], bar, belief.mean.length) : projected[0];
  const believed = believeScores([offered], belief);
  const variance = sum(believed.variances, 0, leaders.length) / leaders.length;
  const deviation = (Math.sqrt(variance + belief.noise ** 2) * model.prior.unit) / scale;
  const passing = scores.length > SHORTLIST ? passingChances(scores, deviation) : undefined;
  const leadersShare = passing ? sum(leaders.map((place) => passing(scores[place]))) : 1;
  const intended = intendedChances(believed, belief.noise);
  const none = offersNone ? intended[leaders.length] : 0;
  const byPlace = new Map(leaders.map((place, index) => [place, intended[index] * leadersShare]));
  // A slip lands on any other option.
  const withSlips = (chance: number): number =>
    (1 - belief.slipRate) * chance + (belief.slipRate * (1 - chance)) / (count - 1);
  return {
    of: (place) => withSlips(byPlace.get(place) ?? (1 - none) * (passing?.(scores[place]) ?? 0)),
    none: offersNone ? withSlips(none) : undefined,
  };
}
