// Cross-validation over users, for as many of them as the work allows.
import { roundsFor, sweepWork, WORK } from "../learn/population/sample.ts";
import { sum } from "../math/vector.ts";
import type { Model } from "../model/model.ts";
import { FEWEST_USERS, FOLDS, holdOut, inFold } from "./holdout.ts";
import type { Panel } from "./panel.ts";
import { createReplay, type Outcome } from "./replay.ts";

/** Beside a fit: this share of its work, or this much where that is more, which takes about 0.1 s. */
const BESIDE_A_FIT = { share: 0.2, least: 3e7 };
/** On its own, for the fits and the replays together. */
const ALONE = 3 * WORK;
/** They are all held at once. */
const MOST_OUTCOMES = 30_000;

/** Pass `fitted`, the model that a fit made without the first fold, to add only a little to that fit. */
export function crossValidate({ model, users }: Panel, fitted?: Model): Outcome[] {
  const everyone = users.map(({ constraints }) => constraints);
  const fitWork = roundsFor(model) * sum(everyone.map(({ length }) => sweepWork(model, length)));
  let left = fitted ? Math.max(BESIDE_A_FIT.share * fitWork, BESIDE_A_FIT.least) : ALONE;
  const outcomes: Outcome[] = [];
  let scored = 0;
  const isDone = (next: number): boolean =>
    outcomes.length >= MOST_OUTCOMES || (left < next && (scored >= FEWEST_USERS || left < -WORK));
  for (let fold = 0; fold < FOLDS; fold++) {
    const known = fold === 0 ? fitted : undefined;
    if (!known && isDone(fitWork)) break;
    if (!known) left -= fitWork;
    const replay = createReplay(known ?? holdOut(model, everyone, fold).model);
    for (const { id, answers } of inFold(users, fold)) {
      if (isDone(0)) break;
      const replayed = replay(scored, id, answers);
      outcomes.push(...replayed.outcomes);
      scored += Number(replayed.outcomes.length > 0);
      left -= replayed.work;
    }
  }
  return outcomes;
}
