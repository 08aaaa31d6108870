import type { Fit } from "../learn/solve.ts";
import type { Catalog } from "../model/catalog.ts";
import { type Context, checkContext } from "../model/context.ts";
import { thresholdOf } from "../model/weights.ts";
import { pickChances } from "./chances.ts";
import { bestRows, Scorer } from "./scores.ts";

type Shares = Record<string, number>;

export interface RankedItem {
  readonly id: string | null;
  /** The option's place in the request, where the request listed the options. */
  readonly index?: number;
  readonly score: number;
  /** That the user would pick it out of all the candidates. */
  readonly probability: number;
  readonly meta?: unknown;
  /** Each attribute's share of the score. */
  readonly explain?: Shares;
  /** The attributes that the item has no readable value for. */
  readonly missing?: string[];
}

export interface Ranking {
  readonly items: RankedItem[];
  /** The mean shares over all candidates: an item leads where its share is above these. */
  readonly average?: Shares;
  readonly threshold?: number;
  /** With `noneOffered`: the probability that the user would pick nothing. */
  readonly none?: number;
}

export interface RankOptions {
  readonly limit?: number;
  readonly explain?: boolean;
  readonly context?: Context;
  readonly noneOffered?: boolean;
  readonly indexes?: readonly number[];
}

export function rank(catalog: Catalog, fit: Fit, options: RankOptions = {}): Ranking {
  const { limit = catalog.size, explain = false, noneOffered = false, context, indexes } = options;
  checkContext(catalog.model.contexts, context, ["context"]);
  const names = [...catalog.model.byName.keys()];
  const byName = (share: (column: number) => number): Shares =>
    Object.fromEntries(names.map((name, column) => [name, share(column)]));
  const scorer = new Scorer(catalog, fit.weights, context);
  const scores = scorer.scores();
  const chances = pickChances(catalog, scores, fit, context, noneOffered);
  const items = bestRows(scores, limit).map((row): RankedItem => {
    return {
      id: catalog.ids[row] ?? null,
      index: indexes?.[row],
      score: scores[row],
      probability: chances.of(row),
      meta: catalog.metaAt(row),
      explain: explain ? byName((column) => scorer.share(row, column)) : undefined,
      missing: catalog.missingAt(row),
    };
  });
  return {
    items,
    threshold: thresholdOf(catalog.model, fit, context),
    none: chances.none,
    average: explain ? byName((column) => scorer.averageShares()[column]) : undefined,
  };
}
