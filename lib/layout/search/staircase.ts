import type { Vector } from "../../math/vector.ts";

const FIELDS = 4;
const FIRST_CAPACITY = 32;
/** How many stairs are shifted in the time of one step. */
const SHIFTS_PER_STEP = 8;

/** A Pareto set in two dimensions: from stair to stair, the size rises and the cost falls. */
export class Staircase {
  length = 0;
  /** Steps spent on moving stairs, for the owner to collect. */
  effort = 0;
  #stairs: Vector = new Float64Array(FIELDS * FIRST_CAPACITY);

  size(stair: number): number {
    return this.#stairs[FIELDS * stair];
  }

  cost(stair: number): number {
    return this.#stairs[FIELDS * stair + 1];
  }

  first(stair: number): number {
    return this.#stairs[FIELDS * stair + 2];
  }

  second(stair: number): number {
    return this.#stairs[FIELDS * stair + 3];
  }

  setSecond(stair: number, second: number): void {
    this.#stairs[FIELDS * stair + 3] = second;
  }

  /** The cheapest stair of at most this size, or -1. The caller may know that it is `from` or later. */
  within(size: number, from = -1): number {
    const stairs = this.#stairs;
    let low = from;
    let high = this.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (stairs[FIELDS * middle] <= size) low = middle;
      else high = middle;
    }
    return low;
  }

  /** Adds a stair, unless one is as small and as cheap. */
  offer(size: number, cost: number, first: number, second: number): boolean {
    const below = this.within(size);
    if (below >= 0 && this.cost(below) <= cost) return false;
    this.insert(below, size, cost, first, second);
    return true;
  }

  /** Adds a stair that is cheaper than `below = within(size)`, drops those it beats, and gives its place. */
  insert(below: number, size: number, cost: number, first: number, second: number): number {
    const stair = below >= 0 && this.size(below) === size ? below : below + 1;
    let kept = below + 1;
    while (kept < this.length && this.cost(kept) >= cost) kept++;
    if (FIELDS * this.length === this.#stairs.length) {
      const stairs = new Float64Array(2 * this.#stairs.length);
      stairs.set(this.#stairs);
      this.#stairs = stairs;
    }
    const stairs = this.#stairs;
    if (kept !== stair + 1 && kept < this.length) {
      stairs.copyWithin(FIELDS * (stair + 1), FIELDS * kept, FIELDS * this.length);
      this.effort += Math.ceil((this.length - kept) / SHIFTS_PER_STEP) + FIELDS;
    }
    this.length += stair + 1 - kept;
    stairs[FIELDS * stair] = size;
    stairs[FIELDS * stair + 1] = cost;
    stairs[FIELDS * stair + 2] = first;
    stairs[FIELDS * stair + 3] = second;
    return stair;
  }
}
