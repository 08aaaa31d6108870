import { type Random, randomIndex, shuffle } from "../math/random.ts";
import type { Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Context } from "../model/context.ts";
import type { Factors } from "../model/values.ts";
import { bestRows, Scorer } from "./scores.ts";

/** Options of which the app will use one: a catalog, or what one node of a layout can be. */
export interface Constituent {
  readonly catalog: Catalog;
  /** The row in use, where that need not be the one with the highest score. */
  readonly incumbent?: number;
  /** Where it sits, if it is a part of something. Its options' ids then name no items. */
  readonly place?: { readonly layout?: string; readonly node: string };
}

/** As much of a constituent as is weighed. */
export interface Contest extends Constituent {
  readonly rows: readonly number[];
  readonly options: readonly Factors[];
}

/** Every pair of a shortlist is weighed, so its square bounds the work of picking a question. */
export const SHORTLIST = 100;
export const LEADERS = 50;
/** Of all contests together. */
const MOST_OPTIONS = 500;

/** Whether `toContests` leaves nothing out. */
export function fitsWhole(constituents: readonly Constituent[]): boolean {
  const total = constituents.reduce((sum, { catalog }) => sum + catalog.size, 0);
  return total <= MOST_OPTIONS && constituents.every(({ catalog }) => catalog.size <= SHORTLIST);
}

/** All the rows of a small catalog. Of a large one, the present leaders and then a sample of the rest. */
function shortlist(
  catalog: Catalog,
  weights: Vector,
  context: Context | undefined,
  random: Random,
): number[] {
  if (catalog.size <= SHORTLIST) return [...catalog.ids.keys()];
  const rows = new Set(bestRows(new Scorer(catalog, weights, context).scores(), LEADERS));
  while (rows.size < SHORTLIST) rows.add(randomIndex(catalog.size, random));
  return [...rows];
}

/** The constituents that offer a choice or, of too many, a sample. */
export function toContests(
  constituents: readonly Constituent[],
  weights: Vector,
  context: Context | undefined,
  random: Random,
): Contest[] {
  const contests: Contest[] = [];
  let total = 0;
  for (const constituent of fitsWhole(constituents)
    ? constituents
    : shuffle(constituents, random)) {
    const { catalog } = constituent;
    if (total >= MOST_OPTIONS) break;
    if (catalog.size < 2) continue;
    const rows = shortlist(catalog, weights, context, random);
    contests.push({ ...constituent, rows, options: catalog.factorsAt(rows, context) });
    total += rows.length;
  }
  return contests;
}
