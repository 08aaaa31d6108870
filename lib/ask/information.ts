import { addOuter, type Matrix, multiply, multiplyEach } from "../math/matrix.ts";
import { normalPdf } from "../math/normal.ts";
import { createVectors, dot, dotEach, meanVector, sum, type Vector } from "../math/vector.ts";
import { type Factors, measureFrom, subtract } from "../model/features.ts";
import type { Shortlist } from "../rank/shortlist.ts";
import { TUNING } from "../tuning.ts";
import { comfortOf } from "./comfort.ts";
import type { Knowledge, Merit, Strategy } from "./strategy.ts";

/** An answer's worth falls with the pair's lead z as exp(-0.41 z^2), to within a few percent. */
const LEAD_DECAY = 0.41;
/** Below this, two options are the same to the user. */
const LEAST_DEVIATION = 1e-9;

/** A list's scores under the belief. Its options are measured from their mean. */
interface Moments {
  readonly options: Factors[];
  /** How many of them the app could use. */
  readonly count: number;
  readonly scores: number[];
  /** For each option, the covariance of its score with the weights. */
  readonly columns: Vector[];
  readonly variances: number[];
  readonly residuals: Vector;
}

/** How much a unit of variance matters: among the weights, and in each option's own score. */
interface Stakes {
  readonly shared: Matrix;
  readonly own: Vector[];
}

function momentsOf(list: Shortlist, { mean, covariance }: Knowledge["belief"]): Moments {
  const { residuals, rows } = list;
  const options = measureFrom(meanVector(list.options), list.options);
  const columns = multiplyEach(covariance, options);
  const variances = options.map((option, index) => dot(option, columns[index]) + residuals[index]);
  const scores = options.map((option) => dot(option, mean));
  return { options, count: list.sampleFrom ?? rows.length, scores, columns, variances, residuals };
}

/** The decisions that are still open: each leader against each rival, by how likely it is to turn. */
function openDecisions(lists: readonly Moments[], size: number): Stakes {
  const shared = new Float64Array(size * size);
  const difference = new Float64Array(size);
  const own = lists.map(({ options, count, scores, columns, variances }) => {
    const stakes = new Float64Array(options.length);
    const leader = scores.indexOf(Math.max(...scores.slice(0, count)));
    for (let rival = 0; rival < count; rival++) {
      const together = dot(options[leader], columns[rival]);
      const deviation = Math.sqrt(variances[leader] + variances[rival] - 2 * together);
      if (!(deviation > LEAST_DEVIATION) || rival === leader) continue;
      const closeness = normalPdf((scores[leader] - scores[rival]) / deviation) / deviation;
      addOuter(shared, subtract(options[leader], options[rival], difference), closeness);
      stakes[rival] = closeness;
      stakes[leader] += closeness;
    }
    return stakes;
  });
  return { shared, own };
}

/** Decisions to come, among options like these. The weights' length changes none, so it is left out. */
function laterDecisions(lists: readonly Moments[], mean: Vector): Stakes {
  const shared = new Float64Array(mean.length * mean.length);
  for (const { options, count } of lists)
    for (let at = 0; at < count; at++) addOuter(shared, options[at], 1);
  const along = multiply(shared, mean);
  const length = dot(along, mean);
  if (length > 0) addOuter(shared, along, -1 / length);
  return { shared, own: lists.map(({ residuals }) => residuals.map(() => 1)) };
}

function meritOf(list: Moments, stakes: Matrix, ownStakes: Vector, noise: number): Merit {
  const { options, scores, columns, variances, residuals } = list;
  const staked = multiplyEach(stakes, columns);
  const own = columns.map(
    (column, at) => dot(column, staked[at]) + ownStakes[at] * residuals[at] ** 2,
  );
  const [shared, sharedStake, ...merits] = createVectors(options.length + 2, options.length);
  const filled = options.map(() => false);
  const fill = (second: number): void => {
    dotEach(options, columns[second], shared, second);
    dotEach(columns, staked[second], sharedStake, second);
    const row = merits[second];
    for (let first = 0; first < second; first++) {
      const spread = variances[first] + variances[second] - 2 * shared[first] + 2 * noise * noise;
      const removed = own[first] + own[second] - 2 * sharedStake[first];
      // The start of the exponential's series orders the pairs that matter as the whole would.
      const lead = scores[first] - scores[second];
      const decay = (LEAD_DECAY * lead * lead) / spread;
      row[first] = removed / (spread * (1 + decay * (1 + decay * (0.5 + decay / 6))));
    }
    filled[second] = true;
  };
  return (first, second) => {
    const later = Math.max(first, second);
    if (!filled[later]) fill(later);
    return merits[later][first + second - later];
  };
}

/**
 * The pair whose answer is expected to remove the most uncertainty where it changes a decision,
 * less a little if it is awkward to answer.
 * O(options^2 * factors) for all of a list's merits.
 */
export const information: Strategy = (shortlists, { belief }) => {
  const lists = shortlists.map((list) => momentsOf(list, belief));
  const total = ({ shared, own }: Stakes): number =>
    dot(shared, belief.covariance) + sum(lists.map(({ residuals }, at) => dot(own[at], residuals)));
  const open = openDecisions(lists, belief.mean.length);
  const later = laterDecisions(lists, belief.mean);
  const openShare = (1 - TUNING.laterShare) / (total(open) || 1);
  const laterShare = TUNING.laterShare / (total(later) || 1);
  const mix = (first: Vector, second: Vector): Vector =>
    first.map((entry, index) => openShare * entry + laterShare * second[index]);
  const stakes = mix(open.shared, later.shared);
  return lists.map((list, at) => {
    const merit = meritOf(list, stakes, mix(open.own[at], later.own[at]), belief.noise);
    const comfort = comfortOf(shortlists[at], list.scores);
    return (first, second) => merit(first, second) * comfort(first, second);
  });
};
