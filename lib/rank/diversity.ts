// Maximal marginal relevance (Carbonell and Goldstein, 1998): each next item is the one that best
// trades its score against its likeness to those already listed.
import type { Candidates } from "../candidates/select.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Model } from "../model/model.ts";
import { bestPlaces } from "./scores.ts";

/** It picks among this many leaders. It does not depend on the page, so pages join up. */
const POOL = 500;
/** Nobody sees variety further down, and each place costs a pass over the pool. */
const VARIED_PLACES = 100;

/** For each attribute: how alike two of the rows are, from 0 to 1. */
function likenesses(
  model: Model,
  { catalog }: Candidates,
  rows: readonly number[],
): ((first: number, second: number) => number)[] {
  const dense = model.encodings.map(({ column, field, factors }) => {
    const all = catalog.column(column);
    const cells = Float64Array.from(rows, (row) => all[row]);
    // Numbers half a width apart have nothing in common.
    const scale = field.levels ? 1 : 2 * Math.abs(factors[0].slope);
    return (first: number, second: number): number =>
      Math.max(0, 1 - scale * Math.abs(cells[first] - cells[second])) || 0;
  });
  const sparse = model.groups.flatMap(({ column }) => {
    if (column === undefined) return [];
    const labels = rows.map((row) => [catalog.valueAt(row, column) ?? []].flat());
    return (first: number, second: number): number => {
      let shared = 0;
      for (const label of labels[first]) if (labels[second].includes(label)) shared++;
      return shared / (labels[first].length + labels[second].length - shared || 1);
    };
  });
  return [...dense, ...sparse];
}

/** The first `count` places among the candidates. The best item always comes first. */
export function diversePlaces(
  model: Model,
  candidates: Candidates,
  scores: Vector,
  count: number,
  diversity: number,
): number[] {
  const ranked = bestPlaces(scores, Math.max(count, POOL));
  const pool = ranked.slice(0, POOL);
  const alike = likenesses(
    model,
    candidates,
    pool.map((place) => candidates.rows[place]),
  );
  // 1 for the best candidate, and 0 for an average one.
  const mean = sum(scores) / scores.length;
  const worth = pool.map((place) => (scores[place] - mean) / (scores[pool[0]] - mean) || 0);
  const nearest = new Float64Array(pool.length);
  const picked = new Set<number>();
  for (let next = 0; next >= 0 && picked.size < Math.min(count, VARIED_PLACES, pool.length); ) {
    const last = next;
    picked.add(pool[last]);
    next = -1;
    for (let at = 0, most = -Infinity; at < pool.length; at++) {
      if (picked.has(pool[at])) continue;
      let likeness = 0;
      for (const measure of alike) likeness += measure(last, at) / alike.length;
      nearest[at] = Math.max(nearest[at], likeness);
      const merit = (1 - diversity) * worth[at] - diversity * nearest[at];
      if (merit > most) [next, most] = [at, merit];
    }
  }
  return [...picked, ...ranked.filter((place) => !picked.has(place))].slice(0, count);
}
