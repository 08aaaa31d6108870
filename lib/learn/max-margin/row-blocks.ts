import type { Vector } from "../../math/vector.ts";
import { countSteps } from "../../work.ts";
import type { Hinge } from "./hinges.ts";

/** Four rows at a time share each index load and each store, which triples the products' speed. */
const BLOCK = 4;

/**
 * The hinges' rows as a sparse matrix, with the three products that Newton's step needs.
 * Vectors with an entry per row must have `paddedCount` entries.
 */
export class RowBlocks {
  readonly paddedCount: number;
  readonly #size: number;
  /** Where each block begins in `#columns`, which lists every column that one of its rows uses. */
  readonly #starts: Int32Array;
  readonly #columns: Int32Array;
  /** Four for each of `#columns`. */
  readonly #entries: Vector;

  constructor(hinges: readonly Hinge[], size: number) {
    const blocks = Math.ceil(hinges.length / BLOCK);
    const most = hinges.reduce((total, { columns }) => total + columns.length, 0);
    this.paddedCount = blocks * BLOCK;
    this.#size = size;
    this.#starts = new Int32Array(blocks + 1);
    this.#columns = new Int32Array(Math.min(most, blocks * size));
    this.#entries = new Float64Array(BLOCK * this.#columns.length);
    const lastBlock = new Int32Array(size).fill(-1);
    const slots = new Int32Array(size);
    let used = 0;
    for (let block = 0; block < blocks; block++) {
      const rows = hinges.slice(block * BLOCK, (block + 1) * BLOCK);
      for (const { columns } of rows) for (const column of columns) lastBlock[column] = block;
      for (let column = 0; column < size; column++) {
        if (lastBlock[column] !== block) continue;
        slots[column] = used;
        this.#columns[used++] = column;
      }
      this.#starts[block + 1] = used;
      rows.forEach(({ columns, coefficients }, lane) => {
        for (let i = 0; i < columns.length; i++) {
          this.#entries[BLOCK * slots[columns[i]] + lane] = coefficients[i];
        }
      });
    }
  }

  times(vector: Vector, result: Vector): void {
    const starts = this.#starts;
    const columns = this.#columns;
    const entries = this.#entries;
    for (let block = 0; block < starts.length - 1; block++) {
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let i = starts[block], end = starts[block + 1]; i < end; i++) {
        const value = vector[columns[i]];
        first += value * entries[4 * i];
        second += value * entries[4 * i + 1];
        third += value * entries[4 * i + 2];
        fourth += value * entries[4 * i + 3];
      }
      result[4 * block] = first;
      result[4 * block + 1] = second;
      result[4 * block + 2] = third;
      result[4 * block + 3] = fourth;
    }
  }

  /** Adds a mix of one block's rows, as far as its column at `end`, to `result` from `offset` on. */
  #addMix(
    start: number,
    end: number,
    result: Vector,
    offset: number,
    first: number,
    second: number,
    third: number,
    fourth: number,
  ): void {
    const columns = this.#columns;
    const entries = this.#entries;
    for (let i = start; i < end; i++) {
      result[offset + columns[i]] +=
        first * entries[4 * i] +
        second * entries[4 * i + 1] +
        (third * entries[4 * i + 2] + fourth * entries[4 * i + 3]);
    }
  }

  transposedTimes(vector: Vector, result: Vector): void {
    const starts = this.#starts;
    result.fill(0);
    for (let block = 0, row = 0; row < this.paddedCount; block++, row += 4) {
      const end = starts[block + 1];
      this.#addMix(
        starts[block],
        end,
        result,
        0,
        vector[row],
        vector[row + 1],
        vector[row + 2],
        vector[row + 3],
      );
    }
  }

  /** The lower triangle of the sum of `weights[row] * row * row^T`. */
  weightedGram(weights: Vector, result: Vector): void {
    countSteps((this.#entries.length * (this.#size + 16)) / 2);
    const starts = this.#starts;
    const entries = this.#entries;
    result.fill(0);
    for (let block = 0, row = 0; row < this.paddedCount; block++, row += 4) {
      for (let i = starts[block]; i < starts[block + 1]; i++) {
        this.#addMix(
          starts[block],
          i + 1,
          result,
          this.#columns[i] * this.#size,
          weights[row] * entries[4 * i],
          weights[row + 1] * entries[4 * i + 1],
          weights[row + 2] * entries[4 * i + 2],
          weights[row + 3] * entries[4 * i + 3],
        );
      }
    }
  }
}
