// How much a population fit takes on. Counts bound it, so that it fits a Worker at any number of users.
import type { Answer } from "../../model/answers.ts";
import type { Constraint } from "../../model/constraints.ts";
import type { Model } from "../../model/model.ts";
import { historyConstraints } from "../solve.ts";

export const SAMPLE = { users: 1000, answersEach: 40, constraintsEach: 100 } as const;

/** Visits to an entry of a covariance: a few seconds, of the 30 that a request may take. */
const WORK = 3e9;
const ROUNDS = { most: 30, fewest: 8 };
/** A larger model gives up rounds, to leave more of the work for users. */
const FACTORS_AT_MOST_ROUNDS = 30;

export function roundsFor({ factorCount }: Model): number {
  const rounds = Math.round((ROUNDS.most * FACTORS_AT_MOST_ROUNDS) / factorCount);
  return Math.max(ROUNDS.fewest, Math.min(ROUNDS.most, rounds));
}

/** Each user's constraints, until the work is used up. Users who only skipped are left out. */
export async function takeSample(
  model: Model,
  histories: Iterable<readonly Answer[]> | AsyncIterable<readonly Answer[]>,
): Promise<Constraint[][]> {
  const users: Constraint[][] = [];
  const directedCount = model.directed.filter(Boolean).length;
  let work = 0;
  for await (const history of histories) {
    const constraints = historyConstraints(
      model,
      history.slice(-SAMPLE.answersEach),
      SAMPLE.constraintsEach,
    );
    if (constraints.length > 0) users.push(constraints);
    work += roundsFor(model) * (constraints.length + directedCount) * model.factorCount ** 2;
    if (work >= WORK || users.length >= SAMPLE.users) break;
  }
  return users;
}
