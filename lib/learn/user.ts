import type { Answer } from "../model/answers.ts";
import type { Constraint } from "../model/constraints.ts";
import type { Model } from "../model/model.ts";
import { beliefAround } from "../model/prior.ts";
import { slidersOfMove, standingMoves, weightsOfSliders } from "../sliders/panel.ts";
import { learnBelief } from "./bayesian/learner.ts";
import { type Fit, historyConstraints, solve } from "./solve.ts";

/**
 * A user's fit, from every kind of answer. `constraints` must be those of the history.
 *
 * The last slider move sets the prior, and the comparisons after it refine that. Those before it
 * count through the positions that the move started from, and through the belief's narrowness. To
 * enforce them again would pull against the slider that the user has just placed.
 */
export function fitUser(
  model: Model,
  history: readonly Answer[],
  constraints: readonly Constraint[] = historyConstraints(model, history),
): Fit {
  const move = standingMoves(history).at(-1);
  if (!move) return solve(model, constraints);
  const later = new Set(history.slice(history.indexOf(move)).map(({ id }) => id));
  const before = learnBelief(
    model.prior.belief,
    model.directed,
    constraints.filter(({ answer }) => !later.has(answer)),
  );
  const weights = weightsOfSliders(model, slidersOfMove(model, move));
  weights[model.factorCount - 1] = before.mean[model.factorCount - 1];
  const prior = {
    ...model.prior,
    isFitted: false,
    weights,
    belief: beliefAround(weights, before, model.directed),
  };
  return solve(
    { ...model, prior },
    constraints.filter(({ answer }) => later.has(answer)),
  );
}
