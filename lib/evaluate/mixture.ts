// Users' weights as a mixture of Gaussians with one covariance, fitted to their answers by EM.
// Clustering each user's own estimate would find groups in a few coarse answers where there are none.
import { Propagation, type Start } from "../learn/bayesian/propagation.ts";
import type { Users } from "../learn/population/fit.ts";
import { factorCholesky, solveCholesky } from "../math/cholesky.ts";
import { addOuter, type Matrix } from "../math/matrix.ts";
import { seededRandom } from "../math/random.ts";
import { addScaled, createVectors, dot, sum, type Vector } from "../math/vector.ts";
import { cluster } from "./clusters.ts";
import { FEWEST_USERS, logEvidence } from "./holdout.ts";
import { estimate } from "./intervals.ts";

/** The weights that a mixture is over. */
export interface Space extends Start {
  /** Those that say how a user marks, and not what they like. All components share them. */
  readonly shared: readonly number[];
}

export interface Mixture {
  readonly shares: readonly number[];
  readonly means: readonly Vector[];
  readonly covariance: Matrix;
}

const MOST_COMPONENTS = 6;
const ROUNDS = 8;
/** The sweeps over each user that a search takes when it finds one component. */
export const USUAL_SWEEPS = 60;
const FOLDS = 3;
/** The whole crowd's covariance counts as this many users, or a few would be fitted too tightly. */
const WHOLE_USERS = 2;
/**
 * Either passes: a wide gap, or a narrow one with a large gain. A `dip` is the lowest density between
 * two means, as a share of that at the lower one. A `gain` is in log likelihood for each held-out user.
 * They were set on simulated crowds, some with segments and some only skewed, flat or widely spread.
 */
const STANDARDS = [
  { dip: 0.2, gain: 0.03 },
  { dip: 0.7, gain: 0.3 },
];
/** A gain must also be this many of its standard errors. */
const CLEAR_GAIN = 2;
const DIP_STEPS = 20;

/** The chances of some alternatives, and the logarithm of their total, from their log likelihoods. */
export function weigh(logs: readonly number[]): { chances: number[]; total: number } {
  const top = Math.max(...logs);
  const odds = logs.map((each) => Math.exp(each - top));
  const total = sum(odds);
  return { chances: odds.map((each) => each / total), total: top + Math.log(total) };
}

function meet(space: Space, { shares, means, covariance }: Mixture, user: Users[number]) {
  const met = means.map((mean, at) => {
    const belief = { ...space.prior.belief, mean, covariance };
    const start = { ...space, prior: { ...space.prior, belief } };
    const propagation = new Propagation(start, user);
    return { propagation, log: Math.log(shares[at]) + logEvidence(start, user, propagation) };
  });
  return { ...weigh(met.map(({ log }) => log)), propagations: met.map((each) => each.propagation) };
}

/** One round of EM. With `places`, each user is first put wholly in that one of `count` components. */
function refine(
  space: Space,
  mixture: Mixture,
  users: Users,
  places?: readonly number[],
  count = mixture.means.length,
): Mixture {
  const size = space.directed.length;
  const shares = new Array<number>(count).fill(0);
  const [pooled, ...means] = createVectors(count + 1, size);
  const covariance = new Float64Array(size * size);
  users.forEach((user, index) => {
    const { chances, propagations } = meet(space, mixture, user);
    chances.forEach((chance, at) => {
      const [share, place] = [chance / users.length, places?.[index] ?? at];
      const belief = propagations[at].factorBelief();
      shares[place] += share;
      addScaled(means[place], belief.mean, share);
      addScaled(pooled, belief.mean, share);
      addScaled(covariance, belief.covariance, share);
      addOuter(covariance, belief.mean, share);
    });
  });
  means.forEach((mean, place) => {
    mean.set(mean.map((total) => total / (shares[place] || 1)));
    addOuter(covariance, mean, -shares[place]);
    const moved = new Float64Array(size);
    for (const k of space.shared) [moved[k], mean[k]] = [mean[k] - pooled[k], pooled[k]];
    addOuter(covariance, moved, shares[place]);
  });
  addScaled(covariance, covariance, -WHOLE_USERS / (WHOLE_USERS + users.length));
  addScaled(covariance, space.prior.belief.covariance, WHOLE_USERS / (WHOLE_USERS + users.length));
  return { shares, means, covariance };
}

/** The shallowest between any two components. A skewed crowd is fitted better by two, but with no dip. */
function dipOf({ shares, means, covariance }: Mixture): number {
  const root = covariance.slice();
  factorCholesky(root, means[0].length);
  const dips = means.flatMap((mean, first) =>
    means.slice(0, first).map((other, second) => {
      const difference = mean.map((entry, k) => entry - other[k]);
      const solved = difference.slice();
      solveCholesky(root, solved);
      const squared = dot(difference, solved);
      const densities = Array.from({ length: DIP_STEPS + 1 }, (_, step) => {
        const along = step / DIP_STEPS;
        const near = shares[first] * Math.exp(-0.5 * squared * along ** 2);
        return near + shares[second] * Math.exp(-0.5 * squared * (1 - along) ** 2);
      });
      return Math.min(...densities) / Math.min(densities[0], densities[DIP_STEPS]);
    }),
  );
  return Math.max(...dips);
}

/**
 * More components must lie apart, and predict held-out users clearly better than the best so far.
 * The search ends where one more does not help, or after about `sweeps` over each user.
 */
export function fitMixture(space: Space, users: Users, sweeps: number): Mixture {
  const { mean, covariance } = space.prior.belief;
  const whole: Mixture = { shares: [1], means: [mean], covariance };
  const everyone = [...users.keys()];
  const points = users.map((user) => {
    const own = meet(space, whole, user).propagations[0].factorBelief().mean;
    for (const k of space.shared) own[k] = 0;
    return own;
  });
  const random = seededRandom("segments");
  let left = sweeps;
  const fit = (count: number, members: readonly number[]): Mixture => {
    const own = members.map((at) => users[at]);
    const places = cluster(
      members.map((at) => points[at]),
      count,
      random,
    );
    let mixture = refine(space, whole, own, places, count);
    for (let round = 0; round < ROUNDS; round++) mixture = refine(space, mixture, own);
    left -= (count * ROUNDS * own.length) / users.length;
    return mixture;
  };
  const scoreHeldOut = (count: number): number[] => {
    const folds = Array.from({ length: FOLDS }, (_, fold) =>
      fit(
        count,
        everyone.filter((at) => at % FOLDS !== fold),
      ),
    );
    return users.map((user, at) => meet(space, folds[at % FOLDS], user).total);
  };
  const scoreOf = (mixture: Mixture): number =>
    sum(users.map((user) => meet(space, mixture, user).total)) / users.length;

  let best: { mixture: Mixture; score: number; scores?: number[] } = {
    mixture: whole,
    score: scoreOf(fit(1, everyone)),
  };
  const most = Math.min(MOST_COMPONENTS, users.length / FEWEST_USERS);
  // Two components may fit three segments hardly better than one does.
  let [reach, last] = [3, best.score];
  for (let count = 2; count <= Math.min(most, reach) && left > 0; count++) {
    const mixture = fit(count, everyone);
    const [score, dip] = [scoreOf(mixture), dipOf(mixture)];
    if (score > last + STANDARDS[0].gain) [reach, last] = [count + 1, score];
    const least = STANDARDS.find((each) => dip < each.dip)?.gain ?? Infinity;
    const isLarge = Math.min(...mixture.shares) * users.length >= FEWEST_USERS - 0.5;
    // What does not gain on the users that it was fitted to will not gain on others.
    if (!isLarge || score - best.score < least) continue;
    const [before, scores] = [best.scores ?? scoreHeldOut(1), scoreHeldOut(count)];
    const rows = everyone.map((user) => ({ user, weight: 1 }));
    const gain = estimate(rows, ({ user }) => scores[user] - before[user]);
    const isBetter = gain.value > Math.max(least, CLEAR_GAIN * gain.error);
    best = isBetter ? { mixture, score, scores } : { ...best, scores: before };
  }
  return best.mixture;
}
