import { createVectors } from "../math/vector.ts";
import type { Shortlist } from "../rank/shortlist.ts";
import { TUNING } from "../tuning.ts";
import type { Merit } from "./strategy.ts";

/** Lowers each merit by the attributes that differ, since a phone shows few of them at a glance. */
export function favourSimple({ catalog, rows, sampleFrom }: Shortlist): Merit {
  // Settings are heard or seen whole, however many dials differ.
  const width = sampleFrom === undefined ? catalog.attributes.length : 0;
  const columns = createVectors(width, rows.length);
  const differences = new Int32Array(rows.length);
  columns.forEach((cells, column) => {
    const all = catalog.column(column);
    for (let option = 0; option < rows.length; option++) cells[option] = all[rows[option]];
  });
  const kept = Array.from({ length: width + 1 }, (_, count) =>
    Math.exp(-TUNING.simplicity * count),
  );
  return (option, merits) => {
    // A card is shown alone.
    if (option >= rows.length) return;
    differences.fill(0);
    for (const cells of columns) {
      const cell = cells[option];
      for (let at = 0; at < merits.length; at++) differences[at] += +(cells[at] !== cell);
    }
    for (let at = 0; at < merits.length; at++) merits[at] *= kept[differences[at]];
  };
}
