import type { Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Context } from "../model/context.ts";
import { naturalWeights } from "../model/weights.ts";

/** Confidence, the next question and the ranking all score a catalog by the same weights. */
const latest = new WeakMap<Catalog, { key: string; scores: Vector }>();

/** Scores a catalog's rows for one user: the sum, over the attributes, of weight times value. */
export class Scorer {
  readonly #catalog: Catalog;
  readonly #slopes: Vector;
  readonly #levels: (Vector | undefined)[];
  readonly #key: string;
  #averages: Vector | undefined;

  constructor(catalog: Catalog, weights: Vector, context?: Context) {
    const natural = naturalWeights(catalog.model, weights, context);
    this.#catalog = catalog;
    this.#key = `${catalog.size}/${natural}`;
    this.#slopes = Float64Array.from(natural, ([slope]) => slope);
    this.#levels = catalog.model.encodings.map(
      ({ positions }, column) => positions && Float64Array.from(natural[column]),
    );
  }

  #knownShare(cell: number, column: number): number {
    const levels = this.#levels[column];
    return levels ? levels[cell] : cell * this.#slopes[column];
  }

  /** An unknown value takes the average share, so that no item wins or loses by lacking one. */
  share(row: number, column: number): number {
    const cell = this.#catalog.cells[row * this.#slopes.length + column];
    return Number.isNaN(cell) ? this.averageShares()[column] : this.#knownShare(cell, column);
  }

  /** Per attribute, over the rows that have a value for it. */
  averageShares(): Vector {
    const { cells, size } = this.#catalog;
    const width = this.#slopes.length;
    this.#averages ??= this.#slopes.map((_, column) => {
      let total = 0;
      let count = 0;
      for (let index = column; index < size * width; index += width) {
        if (Number.isNaN(cells[index])) continue;
        total += this.#knownShare(cells[index], column);
        count++;
      }
      return count > 0 ? total / count : 0;
    });
    return this.#averages;
  }

  /** O(rows * attributes). The result must not be changed. */
  scores(): Vector {
    const known = latest.get(this.#catalog);
    if (known?.key === this.#key) return known.scores;
    const { cells, size } = this.#catalog;
    const [slopes, levels] = [this.#slopes, this.#levels];
    const scores = new Float64Array(size);
    for (let row = 0, at = 0; row < size; row++) {
      let total = 0;
      for (let column = 0; column < slopes.length; column++, at++) {
        const cell = cells[at];
        const own = levels[column];
        if (Number.isNaN(cell)) total += this.share(row, column);
        else total += own === undefined ? cell * slopes[column] : own[cell | 0];
      }
      scores[row] = total;
    }
    latest.set(this.#catalog, { key: this.#key, scores });
    return scores;
  }
}

/**
 * The rows with the highest scores, best first, and equal scores in the order of their rows.
 * O(rows * log limit): candidates gather in a buffer, which is cut back whenever it doubles.
 */
export function bestRows(scores: Vector, limit: number): number[] {
  const byScore = (left: number, right: number): number =>
    scores[right] - scores[left] || left - right;
  let rows: number[] = [];
  let floor = -Infinity;
  for (let row = 0; row < scores.length; row++) {
    if (scores[row] > floor && rows.push(row) >= 2 * limit) {
      rows = rows.sort(byScore).slice(0, limit);
      floor = scores[rows[limit - 1]];
    }
  }
  return rows.sort(byScore).slice(0, limit);
}
