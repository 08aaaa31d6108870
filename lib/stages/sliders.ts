// `catalog` is the model's whole one, and `candidates` are those that the comparison names.
import type { Catalog } from "../model/catalog.ts";
import { checkContext } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import type { Candidates } from "../model/options.ts";
import { rank } from "../rank/rank.ts";
import type { Comparison } from "../sliders/columns.ts";
import { currentSliders, viewSliders } from "../sliders/moves.ts";
import type { SolvedUser } from "./state.ts";

/** Of the whole catalog. A move that lists its items gets them all back. */
const RANKED_AFTER_MOVE = 100;

export function slidersOf(
  {
    model,
    history,
    fit,
  }: Pick<SolvedUser, "model" | "history"> & { fit: Pick<SolvedUser["fit"], "weights"> },
  catalog: Catalog,
  { unknown }: Candidates,
  comparison: Comparison,
) {
  if (comparison.context) checkContext(model.contexts, comparison.context, ["context"]);
  const sliders = currentSliders(model, history, () => fit.weights);
  return { ...viewSliders(catalog, sliders, history, comparison), unknown };
}

/** The trade-offs are the matrix of a user who has said nothing. */
export function tradeoffsOf(
  model: Model,
  catalog: Catalog,
  candidates: Candidates,
  comparison: Comparison,
) {
  const newcomer = { model, history: [], fit: model.prior };
  const { attributes, matrix, unknown } = slidersOf(newcomer, catalog, candidates, comparison);
  return { attributes, matrix, unknown };
}

/** What a drag needs, so that it costs one request. */
export function afterMove(
  user: SolvedUser,
  catalog: Catalog,
  candidates: Candidates,
  move: Comparison,
) {
  const limit = move.items ? undefined : RANKED_AFTER_MOVE;
  const options = { limit, indexes: candidates.indexes, context: move.context };
  const { items: ranking } = rank(candidates.catalog, user.fit, options);
  return { ...slidersOf(user, catalog, candidates, move), ranking };
}
