import { allOf } from "../../lib/candidates/select.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import type { Weights } from "../../lib/model/definition.ts";
import type { Item } from "../../lib/model/items.ts";
import { bestPlaces, scoreCandidates } from "../../lib/rank/scores.ts";
import { mean } from "../report.ts";
import type { Step } from "./session.ts";
import { regrets } from "./world.ts";

/** Gives the mean regret, for this taste, of a step's top pick in each of the sets, by their values alone. */
export function createJudge(taste: Weights, sets: readonly Item[][]): (step: Step) => number {
  const losses = sets.map((set) => regrets(taste, set));
  let catalogs: Catalog[] | undefined;
  return ({ model, fit }) => {
    catalogs ??= sets.map((set) =>
      Catalog.of(
        model.definition.attributes,
        set.map(({ values }) => ({ values })),
      ),
    );
    const picks = catalogs.map(
      (each) => bestPlaces(scoreCandidates(model, allOf(each), fit), 1)[0],
    );
    return mean(picks.map((pick, set) => losses[set][pick]));
  };
}
