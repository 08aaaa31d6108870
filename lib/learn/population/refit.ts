// From everyone's answers to a population that may be served.
import { holdOut } from "../../evaluate/holdout.ts";
import { type Panel, readPanel } from "../../evaluate/panel.ts";
import { LIMITS } from "../../limits.ts";
import type { Model } from "../../model/model.ts";
import { historyConstraints } from "../constraints.ts";
import { Tally } from "./crowd.ts";
import { Member, type Users } from "./fit.ts";
import { crowdName, isSound, type Population, toPopulation, withPopulation } from "./population.ts";
import { countOptions, type Histories, sweepWork, WORK } from "./sample.ts";

/** A user who is heard only once needs a second sweep to settle. */
const SWEEPS = 2;

/** With no factors and no crowds, it leaves a model's own prior standing. */
function nothingLearned(model: Model, count: number): Population {
  return toPopulation(model, model.prior.belief, [], count);
}

export interface Fitted {
  readonly population: Population;
  /** What stood before the first fold of users was taken in, for an evaluation on them. */
  readonly tested: Model;
}

/** Unless that predicts users whom it has not seen worse than the model's own prior does. */
export function fitSample(model: Model, users: Users): Fitted {
  const { model: tested, finish } = holdOut(model, users, 0);
  const fitted = finish?.().population();
  const population = fitted && isSound(fitted) ? fitted : nothingLearned(model, users.length);
  return { population, tested };
}

/**
 * A sample can fit a few weights, but not 100,000 appeals. So every user is heard once more, in a
 * stream. Where one fit cannot reach them all, the next goes on from there, and what the earlier
 * ones heard fades by the share that is heard anew.
 */
async function hearEveryone(
  own: Model,
  population: Population,
  read: Histories,
  previous: Population | null,
): Promise<Population> {
  const model = withPopulation(own, population);
  const tallies = model.prior.labels.map(
    (learned, group) =>
      new Tally(own.prior.labels[group], {
        ...learned,
        crowdVariance: learned.crowdVariance || learned.variance,
      }),
  );
  const from = previous?.resumeAt ?? 0;
  let [work, resumeAt] = [0, from];
  let share = 1;
  for await (const { answers, place } of read(from, LIMITS.historyAnswers)) {
    if (!answers || work >= WORK) {
      [resumeAt, share] = [place, (place - from + 1) % 1];
      break;
    }
    new Member(model, historyConstraints(model, answers)).speak(
      model.prior.belief,
      tallies,
      SWEEPS,
    );
    work += SWEEPS * sweepWork(model, countOptions(answers));
  }
  const crowds = tallies.flatMap((tally, group) => {
    const name = crowdName(model.groups[group]);
    const earlier = previous?.crowds?.find((crowd) => crowd.name === name);
    if (previous && earlier && share < 1)
      tally.carryOver(earlier, population.noise / previous.noise, 1 - share);
    return tally.size > 0 ? tally.toCrowd(name, 1, LIMITS.items) : [];
  });
  return { ...population, crowds, resumeAt };
}

/** `own` is the model without a population. `measure` is lent the sample, before that is let go. */
export async function fitPopulation(
  own: Model,
  read: Histories,
  previous: Population | null = null,
  measure?: (panel: Panel, tested: Model) => void,
): Promise<Population> {
  const [population, isWhole] = await readPanel(own, read).then((panel) => {
    const users = panel.users.map(({ constraints }) => constraints);
    const { population, tested } = fitSample(panel.model, users);
    measure?.(panel, tested);
    return [{ ...population, ...panel.seen }, panel.isWhole] as const;
  });
  return population.crowds && !isWhole ? hearEveryone(own, population, read, previous) : population;
}
