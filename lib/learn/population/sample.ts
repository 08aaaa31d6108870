// How much a population fit takes on. Counts bound it, so that it fits a Worker at any number of users.
import { type Answer, shownOptions } from "../../answers/index.ts";
import { LIMITS } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import type { Model } from "../../model/model.ts";
import { TUNING } from "../../tuning.ts";

/** One user's standing answers, oldest first. */
export interface UserHistory {
  readonly id?: string;
  /** Undefined where the reader could go no further. This is then the last one. */
  readonly answers: readonly Answer[] | undefined;
  /** From 0 to 1. Places are spread evenly, and say nothing of tastes. */
  readonly place: number;
}

/** Every user, in the order of their places from `from` on and round again. */
export type Histories = (
  from: number,
  answersEach: number,
) => AsyncIterable<UserHistory> | Iterable<UserHistory>;

export const SAMPLE = { users: 10_000, answersEach: 40, constraintsEach: 100 } as const;

/** In visits to an entry of a covariance: a few seconds, of the 30 that a request may take. */
export const WORK = 3e9;
/** What a constraint, or one of its labels, costs beside its factors. */
const OVERHEAD = 300;
/** Of the sampled options, which are all in memory at once: their values, and what else they take. */
const VALUES = { most: 1_200_000, perOption: 20, perLabel: 15 };
const FEWEST_ROUNDS = 8;
/** A larger model gives up rounds, to leave more of the work for users. */
const FACTORS_AT_MOST_ROUNDS = 30;

export function roundsFor({ factorCount }: Model): number {
  const rounds = Math.round((TUNING.rounds * FACTORS_AT_MOST_ROUNDS) / factorCount);
  return Math.max(FEWEST_ROUNDS, Math.min(TUNING.rounds, rounds));
}

/** Of one sweep over a user who was shown this many options. */
export function sweepWork({ factorCount, directed, groups }: Model, options: number): number {
  const sites = Math.min(options, LIMITS.constraints) + directed.filter(Boolean).length;
  return sites * (factorCount ** 2 + OVERHEAD * (1 + groups.length));
}

export function countOptions(answers: readonly Answer[]): number {
  return answers.reduce((total, answer) => total + shownOptions(answer).length, 0);
}

function valuesPerOption({ factorCount, groups, scales }: Model): number {
  const hasIds = Number(scales.source === "items");
  const labels = sum(groups.map(({ field, scale }) => (field ? (scale?.perItem ?? 1) : hasIds)));
  return VALUES.perOption + factorCount + VALUES.perLabel * labels;
}

export interface Sample {
  readonly histories: (readonly Answer[])[];
  readonly ids: (string | undefined)[];
  /** False where users, or their older answers, were left out. */
  readonly isWhole: boolean;
}

/** Each user's newest answers, until the work or the memory is used up. */
export async function takeSample(model: Model, read: Histories): Promise<Sample> {
  const histories: (readonly Answer[])[] = [];
  const ids: Sample["ids"] = [];
  let [work, values, isWhole] = [0, 0, true];
  for await (const user of read(0, SAMPLE.answersEach + 1)) {
    if (!user.answers) return { histories, ids, isWhole: false };
    const answers = user.answers.filter(({ type }) => type !== "skip");
    const newest = answers.slice(-SAMPLE.answersEach);
    const options = countOptions(newest);
    if (options === 0) continue;
    histories.push(newest);
    ids.push(user.id);
    isWhole &&= newest.length === answers.length && options <= SAMPLE.constraintsEach;
    work +=
      roundsFor(model) *
      sweepWork(model, Math.min(options - newest.length / 2, SAMPLE.constraintsEach));
    values += options * valuesPerOption(model) + model.factorCount ** 2 / 4;
    if (work >= WORK || values >= VALUES.most || histories.length >= SAMPLE.users)
      return { histories, ids, isWhole: false };
  }
  return { histories, ids, isWhole };
}
