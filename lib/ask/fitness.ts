// Which pairs may be asked, and which are awkward to answer.
import { dot, sum } from "../math/vector.ts";
import type { Context } from "../model/context.ts";
import { subtract } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import type { Estimate } from "../rank/projection.ts";
import type { Shortlist } from "../rank/shortlist.ts";
import { TUNING } from "../tuning.ts";
import type { Pair } from "./asked.ts";

export function pairOf(list: Shortlist, first: number, second: number, context?: Context): Pair {
  const { catalog, rows, place, options, marks } = list;
  return {
    // Only items are known by their ids. The same widget's id comes up in many nodes.
    ids: place ? [] : [first, second].map((option) => catalog.ids[rows[option]]),
    difference: subtract(options[first], options[second]),
    marks: marks[first] - marks[second],
    context,
  };
}

/**
 * The share of its merit that a pair keeps. A phone shows few differences at a glance, and nobody
 * likes to choose between two things that they would both reject.
 */
export function comfortOf(
  { encodings }: Model,
  { options, firstTypical, rows }: Shortlist,
  { weights }: Estimate,
): (first: number, second: number) => number {
  const scores = options.map((option) => dot(option, weights));
  const top = Math.max(...scores.slice(0, rows.length));
  const gain = top - sum(scores, firstTypical, rows.length) / (rows.length - firstTypical);
  return (first, second) => {
    let differences = 0;
    for (const { start, blocks, factors } of encodings) {
      let k = start;
      const end = start + blocks * factors.length;
      while (k < end && options[first][k] === options[second][k]) k++;
      if (k < end) differences++;
    }
    const better = second < rows.length ? Math.max(scores[first], scores[second]) : scores[first];
    const shortfall = gain > 0 ? (top - better) / gain : 0;
    return 1 / ((1 + TUNING.simplicity * differences) * (1 + TUNING.plausibility * shortfall ** 2));
  };
}
