import type { Fit } from "../learn/solve.ts";
import { seededRandom } from "../math/random.ts";
import { dot, largest, sum } from "../math/vector.ts";
import { Catalog } from "../model/catalog.ts";
import { type Context, contextInTurn } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { drawScores } from "./draws.ts";
import { Scorer } from "./scores.ts";
import { LEADERS, SHORTLIST, shortlistRows } from "./shortlist.ts";

const MOST_CONTEXTS = 4;

/** Stands in for the catalog of a model that has none: options spread evenly over the ranges. */
function spreadCatalog(model: Model): Catalog {
  const random = seededRandom("spread");
  const catalog = new Catalog(model, SHORTLIST);
  while (catalog.size < SHORTLIST) {
    const cells = Float64Array.from(model.encodings, ({ attribute, positions, middle, slope }) => {
      if (attribute.type === "number") return middle + (random() - 0.5) / slope;
      return Math.floor(random() * (positions?.size ?? 2));
    });
    catalog.add(undefined, cells, undefined);
  }
  return catalog;
}

function expectedRegret(catalog: Catalog, fit: Fit, context: Context | undefined): number {
  const rows = shortlistRows(
    new Scorer(catalog, fit.weights, context).scores(),
    seededRandom("confidence"),
  );
  const options = catalog.factorsAt(rows, context);
  const served = options.map((option) => dot(option, fit.weights));
  const pick = served.indexOf(Math.max(...served));
  const firstTypical = rows.length < catalog.size ? LEADERS : 0;
  let regret = 0;
  drawScores(options, fit.belief, (scores, share) => {
    const best = largest(scores);
    const gain = best - sum(scores.subarray(firstTypical)) / (scores.length - firstTypical);
    if (gain > 0) regret += (share * (best - scores[pick])) / gain;
  });
  return regret;
}

/**
 * The expected share of the attainable gain that the top-ranked option captures: 1 if it is surely
 * the user's best, and 0 if it is no better than an average one. Without a context, a model's
 * contexts take turns.
 */
export function confidenceOf(candidates: Catalog, fit: Fit, context?: Context): number {
  const { model } = candidates;
  const catalog = candidates.size < 2 ? spreadCatalog(model) : candidates;
  const turns = context
    ? 1
    : Math.min(MOST_CONTEXTS, Math.max(1, ...model.contexts.map(({ values }) => values.length)));
  const regrets = Array.from({ length: turns }, (_, turn) =>
    expectedRegret(catalog, fit, context ?? contextInTurn(model.contexts, turn)),
  );
  return Math.max(0, 1 - sum(regrets) / turns);
}
