import type { Fit } from "../learn/solve.ts";
import { seededRandom } from "../math/random.ts";
import { dot, largest, sum } from "../math/vector.ts";
import { Catalog } from "../model/catalog.ts";
import { type Context, contextInTurn } from "../model/context.ts";
import type { Model } from "../model/model.ts";
import { type Constituent, LEADERS, SHORTLIST, toContests } from "./contests.ts";
import { drawScores } from "./draws.ts";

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

/** Over several contests, what is lost and what could be gained each add up. */
function expectedRegret(
  constituents: readonly Constituent[],
  fit: Fit,
  context: Context | undefined,
): number {
  const contests = toContests(constituents, fit.weights, context, seededRandom("confidence"));
  let end = 0;
  const spans = contests.map(({ catalog, options }) => {
    const served = options.map((option) => dot(option, fit.weights));
    const start = end;
    end += options.length;
    const firstTypical = options.length < catalog.size ? start + LEADERS : start;
    return { start, end, firstTypical, pick: start + served.indexOf(Math.max(...served)) };
  });
  let regret = 0;
  drawScores(
    contests.flatMap(({ options }) => options),
    fit.belief,
    (scores, share) => {
      let loss = 0;
      let gain = 0;
      for (const { start, end, firstTypical, pick } of spans) {
        const best = largest(scores, start, end);
        loss += best - scores[pick];
        gain += best - sum(scores, firstTypical, end) / (end - firstTypical);
      }
      if (gain > 0) regret += (share * loss) / gain;
    },
  );
  return regret;
}

/**
 * The expected share of the attainable gain that the top-ranked option captures: 1 if it is surely
 * the user's best, and 0 if it is no better than an average one. Without a context, a model's
 * contexts take turns.
 */
export function confidenceOf(
  model: Model,
  candidates: readonly Constituent[],
  fit: Fit,
  context?: Context,
): number {
  const constituents = candidates.some(({ catalog }) => catalog.size > 1)
    ? candidates
    : [{ catalog: spreadCatalog(model) }];
  const turns = context
    ? 1
    : Math.min(MOST_CONTEXTS, Math.max(1, ...model.contexts.map(({ values }) => values.length)));
  const regrets = Array.from({ length: turns }, (_, turn) =>
    expectedRegret(constituents, fit, context ?? contextInTurn(model.contexts, turn)),
  );
  return Math.max(0, 1 - sum(regrets) / turns);
}
