import type { Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import { bestRows, Scorer } from "./scores.ts";

type Shares = Record<string, number>;

export interface RankedItem {
  readonly id: string | null;
  /** The option's place in the request, where the request listed the options. */
  readonly index?: number;
  readonly score: number;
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
}

export interface RankOptions {
  readonly limit?: number;
  readonly explain?: boolean;
  readonly indexes?: readonly number[];
}

export function rank(catalog: Catalog, weights: Vector, options: RankOptions = {}): Ranking {
  const { limit = catalog.size, explain = false, indexes } = options;
  const names = [...catalog.model.byName.keys()];
  const byName = (share: (column: number) => number): Shares =>
    Object.fromEntries(names.map((name, column) => [name, share(column)]));
  const scorer = new Scorer(catalog, weights);
  const scores = scorer.scores();
  const items = bestRows(scores, limit).map((row): RankedItem => {
    const missing = catalog.missingAt(row);
    return {
      id: catalog.ids[row] ?? null,
      index: indexes?.[row],
      score: scores[row],
      meta: catalog.metaAt(row),
      explain: explain ? byName((column) => scorer.share(row, column)) : undefined,
      missing: missing.length > 0 ? missing : undefined,
    };
  });
  return {
    items,
    average: explain ? byName((column) => scorer.averageShares()[column]) : undefined,
  };
}
