import { addOuter, type Matrix, multiply } from "../../math/matrix.ts";
import { addScaled, dot, type Vector } from "../../math/vector.ts";
import type { Belief, Prior } from "../../model/prior.ts";
import type { Constraint } from "../constraints.ts";
import { LabelScores, putBack, takeOut } from "./labels.ts";
import {
  createSites,
  type Group,
  isPreference,
  likelihoodsOf,
  type Site,
  slipChance,
  tiltOf,
} from "./sites.ts";

/** As much of a model as a belief depends on. */
export interface Start {
  readonly directed: readonly boolean[];
  readonly prior: Pick<Prior, "belief" | "labels">;
}

/** How likely a piece of an answer was, by the pieces before it alone. */
export interface Forecast {
  readonly answer: string;
  readonly meant: number;
  readonly slipped: number;
}

/** No one step may shrink a variance by more than this, so that rounding cannot make it negative. */
const LEAST_VARIANCE_KEPT = 1e-6;
/** In standard deviations. Most sites soon settle, and then save the update of the covariance. */
const LEAST_CHANGE = 0.003;
/** The prior's slip rate counts as this many answers beside the user's own. */
const SLIP_ANSWERS = 10;
/** At a half, an answer would say nothing. */
const MOST_SLIPS = 0.4;

/**
 * Expectation propagation over one user's weights. Each site in turn is taken out of the Gaussian,
 * and put back as the Gaussian that gives the moments that its true likelihood would.
 * A sweep is O(sites * factors^2).
 *
 * The picks of one answer share their winner's noise. That is one more coordinate, at the end,
 * which is set up anew for each such answer.
 */
export class Propagation {
  /** How many answers could have been slips, and how many of them are expected to be. */
  readonly answers: number;
  slips: number;
  readonly labels = new LabelScores();
  readonly #groups: readonly Group[];
  readonly #size: number;
  readonly #mean: Vector;
  readonly #covariance: Matrix;
  readonly #column: Vector;
  #prior: Belief;

  constructor({ prior, directed }: Start, constraints: readonly Constraint[]) {
    this.#size = directed.length + 1;
    this.#mean = new Float64Array(this.#size);
    this.#covariance = new Float64Array(this.#size ** 2);
    this.#column = new Float64Array(this.#size);
    this.#groups = createSites(directed, constraints, this.labels);
    this.#prior = prior.belief;
    this.answers = this.#groups.filter(isPreference).length;
    this.slips = prior.belief.slipRate * this.answers;
    this.labels.restart(prior);
    this.restart(prior.belief);
  }

  /** Takes another prior for the factors, and keeps what the sites have settled on as a warm start. */
  restart(prior: Belief): void {
    const factors = this.#size - 1;
    this.#prior = prior;
    this.#mean.set(prior.mean);
    for (let row = 0; row < factors; row++) {
      this.#covariance.set(
        prior.covariance.subarray(row * factors, (row + 1) * factors),
        row * this.#size,
      );
    }
    for (const group of this.#groups) {
      if (group[0].kind === "pick") this.#setWinnerNoise([]);
      for (const { direction, precision, shift } of group) {
        if (precision === 0 && shift === 0) continue;
        const variance = dot(direction, multiply(this.#covariance, direction, this.#column));
        this.#absorb(dot(direction, this.#mean), variance, precision, shift);
      }
    }
  }

  /** Refits every site once, and gives the largest move of a gap, in its standard deviations. */
  sweep(): number {
    const slipRate = this.#slipRate();
    let largestMove = 0;
    this.slips = 0;
    for (const group of this.#groups) {
      if (group[0].kind === "pick") this.#setWinnerNoise(group);
      for (const site of group)
        largestMove = Math.max(largestMove, this.#refit(site, group, slipRate));
      if (isPreference(group)) this.slips += slipChance(group, slipRate);
    }
    return largestMove;
  }

  /** The first sweep, which meets the answers in their order. */
  forecast(): Forecast[] {
    this.sweep();
    return this.#groups.flatMap((group) => {
      const [{ answer }] = group;
      const [meant, slipped] = likelihoodsOf(group);
      return answer === undefined ? [] : { answer, meant, slipped };
    });
  }

  belief(): Belief {
    return { ...this.factorBelief(), labels: this.labels.beliefs() };
  }

  factorBelief(): Omit<Belief, "labels"> {
    const factors = this.#size - 1;
    const covariance = new Float64Array(factors * factors);
    for (let row = 0; row < factors; row++) {
      covariance.set(
        this.#covariance.subarray(row * this.#size, row * this.#size + factors),
        row * factors,
      );
    }
    return {
      mean: this.#mean.slice(0, factors),
      covariance,
      noise: this.#prior.noise,
      slipRate: this.#slipRate(),
    };
  }

  #slipRate(): number {
    const rate = (this.slips + SLIP_ANSWERS * this.#prior.slipRate) / (this.answers + SLIP_ANSWERS);
    return Math.min(rate, MOST_SLIPS);
  }

  /** Given the weights, the winner's noise depends on its own answer's sites alone. */
  #setWinnerNoise(sites: readonly Site[]): void {
    const last = this.#size - 1;
    const pull = new Float64Array(this.#size);
    let precision = 1 / this.#prior.noise ** 2;
    let shift = 0;
    for (const site of sites) {
      addScaled(pull, site.direction, site.precision);
      precision += site.precision;
      shift += site.shift;
    }
    pull[last] = 0;
    const column = multiply(this.#covariance, pull, this.#column);
    for (let k = 0; k < last; k++) {
      this.#covariance[k * this.#size + last] = -column[k] / precision;
      this.#covariance[last * this.#size + k] = -column[k] / precision;
    }
    this.#covariance[last * this.#size + last] = (1 + dot(pull, column) / precision) / precision;
    this.#mean[last] = (shift - dot(pull, this.#mean)) / precision;
  }

  #refit(site: Site, group: Group, slipRate: number): number {
    const mean = dot(site.direction, this.#mean);
    const variance = dot(site.direction, multiply(this.#covariance, site.direction, this.#column));
    const cavityVariance = variance / (1 - variance * site.precision);
    if (!(cavityVariance >= 0 && cavityVariance < Infinity)) return 0;
    const cavityMean = mean + cavityVariance * (site.precision * mean - site.shift);
    let [gapMean, gapVariance] = [cavityMean, cavityVariance];
    for (const message of site.labels) {
      takeOut(message);
      gapMean += message.amount * message.mean;
      gapVariance += message.amount ** 2 * message.variance;
    }
    const tilt = tiltOf(site, group, gapMean, gapVariance, this.#prior.noise, slipRate);
    const { slope } = tilt;
    // A likely slip would widen the belief. That is left out, which keeps every step stable.
    const bend = Math.max(0, Math.min(tilt.bend, (1 - LEAST_VARIANCE_KEPT) / gapVariance));
    if (!(gapVariance > 0 && Number.isFinite(slope + bend))) return 0;
    let labelMove = 0;
    for (const message of site.labels) {
      const { amount, mean, variance } = message;
      const precision = (amount ** 2 * bend) / (1 - amount ** 2 * bend * variance);
      const shift = amount * slope + precision * (mean + variance * amount * slope);
      labelMove = Math.max(labelMove, putBack(message, precision, shift));
    }
    const newMean = cavityMean + cavityVariance * slope;
    const precision = bend / (1 - cavityVariance * bend);
    const shift = slope + precision * newMean;
    const move = Math.abs(newMean - mean) / Math.sqrt(variance);
    const change = move + Math.abs(precision - site.precision) * variance;
    if (!(change > LEAST_CHANGE && change < Infinity)) return labelMove;
    this.#absorb(mean, variance, precision - site.precision, shift - site.shift);
    site.precision = precision;
    site.shift = shift;
    return Math.max(move, labelMove);
  }

  /** Multiplies the Gaussian by one in the gap whose covariance with the weights is in `#column`. */
  #absorb(mean: number, variance: number, precision: number, shift: number): void {
    const scale = 1 / (1 + precision * variance);
    addScaled(this.#mean, this.#column, scale * (shift - precision * mean));
    addOuter(this.#covariance, this.#column, -scale * precision);
  }
}
