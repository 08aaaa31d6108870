import { LRUCache } from "lru-cache";
import type { Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Context } from "../model/context.ts";
import type { Option } from "../model/items.ts";
import { selectCandidates } from "../model/options.ts";
import { naturalWeights } from "../model/weights.ts";
import { type Slider, weightsOfShapes } from "./panel.ts";
import { type TradeoffMethod, tradeoffMatrix } from "./tradeoffs.ts";

/** The items that are being compared, and how their trade-offs are measured. */
export interface Comparison {
  readonly items?: readonly Option[];
  readonly method?: TradeoffMethod;
  readonly context?: Context;
}

/** Entries of all the matrices that are kept for one catalog: about two megabytes. */
const KEPT_ENTRIES = 2 ** 18;

/** These and their ranks take 12 MB, which fits beside the fullest catalog. */
const MOST_VALUES = 1_000_000;

/** A catalog stands for one revision, so its matrices go when it does. */
const kept = new WeakMap<Catalog, LRUCache<string, number[][]>>();

/** For each slider, its attribute over the items: 0 at the worst end of its range, and 1 at the best. */
function toColumns(items: Catalog, sliders: readonly Slider[], context?: Context): Vector[] {
  const { model, cells } = items;
  // Of more items than fit, an evenly spaced sample.
  const size = Math.min(items.size, Math.floor(MOST_VALUES / sliders.length));
  const natural = naturalWeights(model, weightsOfShapes(model, sliders), context, 1);
  return sliders.map(({ encoding }) => {
    const column = model.encodings.indexOf(encoding);
    const levels = natural[column];
    const worst = Math.min(...levels);
    return new Float64Array(size).map((_, row) => {
      const cell = cells[Math.floor((row * items.size) / size) * natural.length + column];
      return encoding.positions ? levels[cell] - worst : 0.5 + (cell - encoding.middle) * levels[0];
    });
  });
}

/** The trade-offs between the sliders, over the whole catalog or the options given. */
export function tradeoffsAmong(
  catalog: Catalog,
  sliders: readonly Slider[],
  { items, method = "correlation", context }: Comparison,
): number[][] {
  const matrices =
    kept.get(catalog) ??
    new LRUCache<string, number[][]>({
      maxSize: KEPT_ENTRIES,
      sizeCalculation: (matrix, key) => matrix.length ** 2 + key.length,
    });
  kept.set(catalog, matrices);
  const key = JSON.stringify([
    method,
    items,
    context,
    sliders.map(({ encoding, shape }) => [encoding.start, shape.map(Math.fround)]),
  ]);
  const compared = (): Catalog => (items ? selectCandidates(catalog, items).catalog : catalog);
  const matrix =
    matrices.get(key) ?? tradeoffMatrix(method, toColumns(compared(), sliders, context));
  matrices.set(key, matrix);
  return matrix;
}
