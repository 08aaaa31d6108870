// Where uncertainty about a user matters: in the decisions that are still open, and in later ones.
import type { Matrix } from "../math/matrix.ts";
import { expectedOvershoot, normalPdf } from "../math/normal.ts";
import { combine, createVectors, dot, dotEach, largest, sum, type Vector } from "../math/vector.ts";
import { loadingsOf, type ScoreBelief } from "../rank/loadings.ts";
import type { Shortlist } from "../rank/shortlist.ts";
import { TUNING } from "../tuning.ts";

/** Below this, two options are the same to the user. */
const LEAST_DEVIATION = 1e-6;

/** Of a list: the options that the app could use, and the best of them so far. */
interface Choice {
  readonly start: number;
  readonly end: number;
  readonly leader: number;
}

/** Each leader against each of its rivals. */
export interface Decisions {
  readonly choices: readonly Choice[];
  /** For each rival, how likely its decision is to turn. */
  readonly closeness: Vector;
  /** The standard deviation of true scores from option to option. */
  readonly spread: number;
  /** From 1, while some rival may well be far better than its leader, down to 0. */
  readonly openness: number;
}

/** How much a unit of variance matters: among the loadings, and in each option's own error. */
interface Stakes {
  readonly shared: Matrix;
  readonly own: Vector;
}

function spreadOf(lists: readonly Shortlist[], { means, variances, spans }: ScoreBelief): number {
  let [squares, count] = [0, 0];
  lists.forEach(({ firstTypical, rows }, list) => {
    const [start, end] = [spans[list][0] + firstTypical, spans[list][0] + rows.length];
    const average = sum(means, start, end) / (end - start);
    for (let at = start; at < end; at++) squares += (means[at] - average) ** 2 + variances[at];
    count += end - start;
  });
  return Math.max(LEAST_DEVIATION, Math.sqrt(squares / count));
}

export function decisionsOf(lists: readonly Shortlist[], scores: ScoreBelief): Decisions {
  const { means, variances, loadings, spans } = scores;
  const [closeness, together] = createVectors(2, means.length);
  const amounts = new Float64Array(loadings.length);
  let [total, upside] = [0, 0];
  const choices = lists.map(({ sampleFrom, rows }, list): Choice => {
    const [start] = spans[list];
    const end = start + (sampleFrom ?? rows.length);
    const leader = means.indexOf(largest(means, start, end), start);
    combine(loadings, loadingsOf(scores, leader, amounts), together, start, end);
    for (let rival = start; rival < end; rival++) {
      const deviation = Math.sqrt(variances[leader] + variances[rival] - 2 * together[rival]);
      if (!(deviation > LEAST_DEVIATION) || rival === leader) continue;
      const z = (means[leader] - means[rival]) / deviation;
      closeness[rival] = normalPdf(z) / deviation;
      total += closeness[rival] * deviation * deviation;
      upside = Math.max(upside, deviation * expectedOvershoot(z));
    }
    return { start, end, leader };
  });
  for (let at = 0; at < closeness.length; at++) closeness[at] /= total || 1;
  const spread = spreadOf(lists, scores);
  const odds = (upside / (TUNING.settledUpside * spread)) ** 4;
  return { choices, closeness, spread, openness: odds / (1 + odds) };
}

/**
 * The open decisions, and those to come among options like these. The weights' length changes
 * none of the later ones, so it is left out of them.
 */
export function stakesOf(scores: ScoreBelief, { choices, closeness, openness }: Decisions): Stakes {
  const { means, variances, loadings } = scores;
  const size = loadings.length;
  const [usable, weighted, own] = createVectors(3, means.length);
  let total = 0;
  for (const { start, end } of choices) {
    usable.set(means.subarray(start, end), start);
    for (let at = start; at < end; at++) total += variances[at];
  }
  const [along, row] = createVectors(2, size);
  dotEach(loadings, usable, along);
  const length = dot(usable, usable) || 1;
  const open = Math.max(TUNING.leastOpen, openness) * (1 - TUNING.laterShare);
  const later = TUNING.laterShare / Math.max(LEAST_DEVIATION, total - dot(along, along) / length);
  const shared = new Float64Array(size * size);
  loadings.forEach((loading, k) => {
    for (const { start, end, leader } of choices) {
      let pulls = 0;
      for (let at = start; at < end; at++) {
        const pull = open * closeness[at] * (loading[at] - loading[leader]);
        weighted[at] = pull + later * (loading[at] - (usable[at] * along[k]) / length);
        pulls += pull;
      }
      weighted[leader] -= pulls;
    }
    dotEach(loadings, weighted, row, k + 1);
    for (let other = 0; other <= k; other++)
      shared[k * size + other] = shared[other * size + k] = row[other];
  });
  for (const { start, end, leader } of choices) {
    for (let at = start; at < end; at++) {
      own[at] += later + open * closeness[at];
      own[leader] += open * closeness[at];
    }
  }
  return { shared, own };
}

/** For each option, the variance at stake that knowing its score would remove, times that score's. */
export function stakedAlone({ loadings, residuals }: ScoreBelief, { shared, own }: Stakes): Vector {
  const size = loadings.length;
  const [staked, part] = createVectors(2, own.length);
  const amounts = new Float64Array(size);
  for (let at = 0; at < own.length; at++) staked[at] = own[at] * residuals[at] * residuals[at];
  loadings.forEach((loading, k) => {
    // The stakes are symmetric, so half of them do.
    for (let other = 0; other <= k; other++)
      amounts[other] = (other < k ? 2 : 1) * shared[k * size + other];
    combine(loadings, amounts, part);
    for (let at = 0; at < own.length; at++) staked[at] += loading[at] * part[at];
  });
  return staked;
}
