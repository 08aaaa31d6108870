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
const ROUNDS = { trial: 8, last: 3 };
/** The sweeps over each user that a search takes when it finds one component. */
export const USUAL_SWEEPS = 50;
/** One user in this many is held out. */
const HELD_OUT = 3;
// These were set on simulated populations with no segments: skewed, flat and with heavy tails.
/** In log likelihood for each held-out user, and in standard errors of that. */
const LEAST_GAIN = { size: 0.08, errors: 2 };
/** On the line between two means, the density must fall to this share of that at the lower one. */
const DEEPEST_DIP = 0.7;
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
  return { shares, means, covariance };
}

function refineFor(rounds: number, space: Space, start: Mixture, users: Users): Mixture {
  let mixture = start;
  for (let left = rounds; left > 0; left--) mixture = refine(space, mixture, users);
  return mixture;
}

/** Any skewed crowd is fitted better by two Gaussians. They are two kinds only with a gap between them. */
function hasGaps({ shares, means, covariance }: Mixture): boolean {
  const root = covariance.slice();
  factorCholesky(root, means[0].length);
  return means.every((mean, first) =>
    means.slice(0, first).every((other, second) => {
      const difference = mean.map((entry, k) => entry - other[k]);
      const solved = difference.slice();
      solveCholesky(root, solved);
      const squared = dot(difference, solved);
      const densities = Array.from({ length: DIP_STEPS + 1 }, (_, step) => {
        const along = step / DIP_STEPS;
        const near = shares[first] * Math.exp(-0.5 * squared * along ** 2);
        return near + shares[second] * Math.exp(-0.5 * squared * (1 - along) ** 2);
      });
      return Math.min(...densities) < DEEPEST_DIP * Math.min(densities[0], densities[DIP_STEPS]);
    }),
  );
}

/**
 * A further component must lie apart from the others, and predict held-out users clearly better.
 * The search ends after two that do not, or once it has made about `sweeps` over each user.
 */
export function fitMixture(space: Space, users: Users, sweeps: number): Mixture {
  const { mean, covariance } = space.prior.belief;
  const whole: Mixture = { shares: [1], means: [mean], covariance };
  const heldOut = users.filter((_, index) => index % HELD_OUT === 0);
  const others = users.filter((_, index) => index % HELD_OUT > 0);
  const points = others.map((user) => {
    const own = meet(space, whole, user).propagations[0].factorBelief().mean;
    for (const k of space.shared) own[k] = 0;
    return own;
  });
  const random = seededRandom("segments");
  const tryWith = (count: number): { mixture: Mixture; scores: number[] } => {
    const start = refine(space, whole, others, cluster(points, count, random), count);
    const mixture = refineFor(ROUNDS.trial, space, start, others);
    return { mixture, scores: heldOut.map((user) => meet(space, mixture, user).total) };
  };
  let best = tryWith(1);
  const most = Math.min(MOST_COMPONENTS, users.length / FEWEST_USERS);
  for (let count = 2, left = sweeps; count <= most && left > 0; count++) {
    if (count > best.mixture.means.length + 2) break;
    left -= count * ROUNDS.trial;
    const tried = tryWith(count);
    const gain = estimate(
      heldOut.map((_, user) => ({ user, weight: 1 })),
      ({ user }) => tried.scores[user] - best.scores[user],
    );
    if (!(gain.value > Math.max(LEAST_GAIN.size, LEAST_GAIN.errors * gain.error))) continue;
    const mixture = refineFor(ROUNDS.last, space, tried.mixture, users);
    const isLarge = Math.min(...mixture.shares) * users.length >= FEWEST_USERS - 0.5;
    if (isLarge && hasGaps(mixture)) best = { mixture, scores: tried.scores };
  }
  return best.mixture.means.length > 1 ? best.mixture : whole;
}
