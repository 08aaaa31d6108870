// How every simulated person answers: by their utility plus noise, and now and then by a slip.
import { type Random, randomIndex, randomNormal } from "../../lib/math/random.ts";
import { mean, quantile } from "../report.ts";
import type { Values } from "./catalogs.ts";

export type Utility = (values: Values) => number;

export interface Option {
  readonly id?: string;
  readonly values: Values;
}

export interface Person {
  readonly utility: Utility;
  /** The index of the option picked. */
  choose(options: readonly Option[]): number;
  likes(option: Option): boolean;
  /** 0 for the best that there is, and 1 for an average option. */
  regret(values: Values): number;
}

/** Of each look at an option, as a share of the standard deviation of all options' utilities. */
const NOISE = 0.1;
/** The share of answers that go to another option than the one meant. */
const SLIP_RATE = 0.05;
/** People like from the best tenth to the best third of what there is. */
const LIKED_SHARES = [0.1, 0.33] as const;

export function between(low: number, high: number, random: Random): number {
  return low + (high - low) * random();
}

export function pick<T>(list: readonly T[], random: Random): T {
  return list[randomIndex(list.length, random)];
}

export function deviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** `utilities` are of every option, or of a sample of them. A sample may lack the `best`. */
export function createPerson(
  utility: Utility,
  utilities: readonly number[],
  random: Random,
  best = utilities.reduce((left, right) => Math.max(left, right)),
): Person {
  const noise = NOISE * deviation(utilities);
  const average = mean(utilities);
  const threshold = quantile(utilities, 1 - between(...LIKED_SHARES, random));
  const look = ({ values }: Option): number => utility(values) + noise * randomNormal(random);
  return {
    utility,
    choose(options) {
      const looks = options.map(look);
      const meant = looks.indexOf(Math.max(...looks));
      if (random() >= SLIP_RATE) return meant;
      return (meant + 1 + randomIndex(options.length - 1, random)) % options.length;
    },
    likes: (option) => look(option) > threshold !== random() < SLIP_RATE,
    regret: (values) => (best - utility(values)) / (best - average),
  };
}
