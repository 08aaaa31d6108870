import type { Vector } from "../../math/vector.ts";
import { createTally, decay } from "./tally.ts";

/** 40,320 orders. One more item would take nine times as long. */
export const MOST_ENUMERATED = 8;

/** Exact. Orders that begin alike share their partial sums, so each costs O(n) before its sort. */
export function enumeratedPositions(columns: readonly Vector[]): Vector {
  const attributes = columns.length;
  const items = columns[0].length;
  const rows = Array.from(columns[0], (_, item) => Float64Array.from(columns, (of) => of[item]));
  const partial = Array.from({ length: items + 1 }, () => new Float64Array(attributes));
  const tally = createTally(attributes);

  function fill(place: number): void {
    const before = partial[place];
    const after = partial[place + 1];
    const weight = decay(place);
    for (let pick = place; pick < items; pick++) {
      const row = rows[pick];
      for (let k = 0; k < attributes; k++) after[k] = before[k] + row[k] * weight;
      if (place + 1 === items) {
        tally.add(after);
      } else {
        rows[pick] = rows[place];
        fill(place + 1);
        rows[pick] = row;
      }
    }
  }

  fill(0);
  return tally.meanPositions();
}
