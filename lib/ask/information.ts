import { addOuter, type Matrix, multiply, multiplyEach } from "../math/matrix.ts";
import { normalPdf } from "../math/normal.ts";
import { createVectors, dot, dotEach, meanVector, type Vector } from "../math/vector.ts";
import type { Belief } from "../model/prior.ts";
import { type Factors, measureFrom, subtract } from "../model/values.ts";
import type { Contest } from "../rank/contests.ts";
import type { Merit, Strategy } from "./strategy.ts";

/** Of what an answer is worth, the share that goes by later decisions and not the open ones. */
const LATER_SHARE = 0.35;
/** An answer's worth falls with the pair's lead z as exp(-0.41 z^2), to within a few percent. */
const LEAD_DECAY = 0.41;
/** Below this, two options are the same to the user. */
const LEAST_DEVIATION = 1e-9;

/** A contest under the belief. Its options are measured from their mean. */
interface Outlook {
  readonly options: Factors[];
  readonly scores: number[];
  /** For each option, the covariance of its score with the weights. */
  readonly columns: Vector[];
  readonly variances: number[];
}

function outlookOf({ options: raw }: Contest, { mean, covariance }: Belief): Outlook {
  const options = measureFrom(meanVector(raw), raw);
  const columns = multiplyEach(covariance, options);
  const variances = options.map((option, index) => dot(option, columns[index]));
  return { options, scores: options.map((option) => dot(option, mean)), columns, variances };
}

function gapVariance(
  { options, columns, variances }: Outlook,
  first: number,
  second: number,
): number {
  return variances[first] + variances[second] - 2 * dot(options[first], columns[second]);
}

/** The decisions that are still open: each leader against each rival, by how likely it is to turn. */
function openDecisions(outlooks: readonly Outlook[], size: number): Matrix {
  const stakes = new Float64Array(size * size);
  const difference = new Float64Array(size);
  for (const outlook of outlooks) {
    const { options, scores } = outlook;
    const leader = scores.indexOf(Math.max(...scores));
    options.forEach((option, rival) => {
      const deviation = Math.sqrt(gapVariance(outlook, leader, rival));
      if (!(deviation > LEAST_DEVIATION) || rival === leader) return;
      const closeness = normalPdf((scores[leader] - scores[rival]) / deviation) / deviation;
      addOuter(stakes, subtract(options[leader], option, difference), closeness);
    });
  }
  return stakes;
}

/** Decisions to come, among options like these. The weights' length changes none, so it is left out. */
function laterDecisions(outlooks: readonly Outlook[], mean: Vector): Matrix {
  const stakes = new Float64Array(mean.length * mean.length);
  for (const { options } of outlooks) for (const option of options) addOuter(stakes, option, 1);
  const along = multiply(stakes, mean);
  const length = dot(along, mean);
  if (length > 0) addOuter(stakes, along, -1 / length);
  return stakes;
}

function meritOf(
  { options, scores, columns, variances }: Outlook,
  stakes: Matrix,
  noise: number,
): Merit {
  const staked = multiplyEach(stakes, columns);
  const own = columns.map((column, index) => dot(column, staked[index]));
  const [shared, sharedStake, ...merits] = createVectors(options.length + 2, options.length);
  for (let second = 1; second < options.length; second++) {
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
  }
  return (first, second) => (first < second ? merits[second][first] : merits[first][second]);
}

/**
 * The pair whose answer is expected to remove the most uncertainty where it changes a decision.
 * O(options^2 * factors) for all of a contest's merits.
 */
export const information: Strategy = (contests, { belief }) => {
  const outlooks = contests.map((contest) => outlookOf(contest, belief));
  const open = openDecisions(outlooks, belief.mean.length);
  const later = laterDecisions(outlooks, belief.mean);
  const openShare = (1 - LATER_SHARE) / (dot(open, belief.covariance) || 1);
  const laterShare = LATER_SHARE / (dot(later, belief.covariance) || 1);
  const stakes = open.map((entry, index) => openShare * entry + laterShare * later[index]);
  return outlooks.map((outlook) => meritOf(outlook, stakes, belief.noise));
};
