import { sum } from "../math/vector.ts";
import type { Shortlist } from "../rank/shortlist.ts";
import { TUNING } from "../tuning.ts";
import type { Merit } from "./strategy.ts";

/**
 * The share of its merit that a pair keeps. A phone shows few differences at a glance, and nobody
 * likes to choose between two things that they would both reject.
 */
export function comfortOf(list: Shortlist, scores: readonly number[]): Merit {
  const { catalog, rows, firstTypical, sampleFrom } = list;
  const top = Math.max(...scores.slice(0, rows.length));
  const gain = top - sum(scores, firstTypical, rows.length) / (rows.length - firstTypical);
  // A card is paired with "none of these", which does not make it any more plausible.
  const plausible = Float64Array.from(scores, (score, option) =>
    option < rows.length ? 1 / (1 + TUNING.plausibility * ((top - score) / gain || 0) ** 2) : 0,
  );
  // Settings are heard or seen whole, however many dials differ.
  const width = sampleFrom === undefined ? catalog.attributes.length : 0;
  const cells = new Float64Array(scores.length * width);
  for (let column = 0; column < width; column++) {
    const all = catalog.column(column);
    for (let option = 0; option < rows.length; option++)
      cells[option * width + column] = all[rows[option]];
  }
  const { simplicity } = TUNING;
  return (first, second) => {
    let differences = 0;
    if (second < rows.length)
      for (let k = 0; k < width; k++)
        differences += +(cells[first * width + k] !== cells[second * width + k]);
    return Math.max(plausible[first], plausible[second]) / (1 + simplicity * differences);
  };
}
