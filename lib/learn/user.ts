import type { Answer } from "../answers/index.ts";
import type { Model } from "../model/model.ts";
import { beliefAround } from "../model/prior.ts";
import {
  hashesBefore,
  makeMove,
  placeSliders,
  type SliderMove,
  standingMoves,
  weightsAfter,
} from "../sliders/moves.ts";
import { currentSliders, savePanel } from "../sliders/panel.ts";
import { type Constraint, historyConstraints } from "./constraints.ts";
import { type Fit, solve } from "./solve.ts";

/** Moves of the same scope set the same weights. */
function scopeOf({ context, attribute }: SliderMove): string {
  return context ? JSON.stringify([context, attribute]) : "";
}

/** The model with the user's fit as its prior. */
function startingFrom(model: Model, { weights, belief }: Fit): Model {
  const centred = beliefAround(weights, belief, model.directed);
  return {
    ...model,
    prior: { ...model.prior, isFitted: false, rival: undefined, weights, belief: centred },
  };
}

/**
 * A user's fit, from every kind of answer. `constraints` must be those of the history.
 *
 * A slider move sets the prior, which the comparisons after it refine. To enforce the earlier ones
 * again would pull against the slider that the user has just placed. Where an answer before it has
 * been undone, the move is made again on what the others give, so that undo is exact.
 */
export function fitUser(
  model: Model,
  history: readonly Answer[],
  constraints: readonly Constraint[] = historyConstraints(model, history),
): Fit {
  const moves = standingMoves(history);
  if (moves.length === 0) return solve(model, constraints);
  const hashes = hashesBefore(history);
  const stands = moves.map(({ follows }, at) => (follows ?? hashes[at]) === hashes[at]);
  const places = new Map(history.map(({ id }, place) => [id, place]));
  // For each move, how many constraints come before it.
  let used = 0;
  const ends = moves.map(({ id }) => {
    while (
      used < constraints.length &&
      Number(places.get(constraints[used].answer)) < Number(places.get(id))
    )
      used++;
    return used;
  });
  let fit = solve(model, constraints.slice(0, ends[0]));
  moves.forEach((move, at) => {
    const since = constraints.slice(ends[at - 1] ?? ends[0], ends[at]);
    if (since.length > 0) fit = solve(startingFrom(model, fit), since);
    const next = moves[at + 1];
    const isSameRun = ends[at + 1] === ends[at] && scopeOf(move) === scopeOf(next);
    if (isSameRun && stands[at + 1]) return;
    // Release 0.1 moved a slider in every context at once.
    const context = move.shapes ? undefined : move.context;
    const before = currentSliders(model, fit, context);
    const made = stands[at] ? undefined : makeMove(model, before, move, moves.slice(0, at));
    const sliders = made?.sliders ?? placeSliders(model, before, move);
    if (made) moves[at] = { ...move, delta: made.delta };
    const weights = weightsAfter(model, fit.weights, sliders, move.attribute, context);
    fit = { ...fit, weights, panel: savePanel(sliders, context) };
  });
  const last = solve(startingFrom(model, fit), constraints.slice(used));
  return used < constraints.length ? last : { ...last, labels: fit.labels, panel: fit.panel };
}
