import type { Fit } from "../../lib/learn/solve.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import type { Weights } from "../../lib/model/definition.ts";
import type { Item } from "../../lib/model/items.ts";
import type { Model } from "../../lib/model/model.ts";
import { bestRows, Scorer } from "../../lib/rank/scores.ts";
import { mean } from "../report.ts";
import { regrets } from "./world.ts";

/** Gives the mean regret, for this taste, of a fit's top pick in each of the sets. */
export function createJudge(
  model: Model,
  taste: Weights,
  sets: readonly Item[][],
): (fit: Fit) => number {
  const prepared = sets.map((set) => ({
    catalog: Catalog.of(model, set),
    losses: regrets(taste, set),
  }));
  return ({ weights }) =>
    mean(
      prepared.map(
        ({ catalog, losses }) => losses[bestRows(new Scorer(catalog, weights).scores(), 1)[0]],
      ),
    );
}
