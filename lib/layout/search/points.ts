import type { Vector } from "../../math/vector.ts";
import type { Picks } from "../boxes.ts";
import { STEPS, TooMuchWork, type Work } from "./work.ts";

export const WIDTH = 0;
export const HEIGHT = 1;
export type Axis = typeof WIDTH | typeof HEIGHT;
export const AXES: readonly Axis[] = [WIDTH, HEIGHT];

export const NO_POINT = -1;

const FIRST_CAPACITY = 512;
/** Its own 32, 16 in sorted lists, and 16 in the old arrays while they are copied. */
const BYTES_PER_POINT = 64;

/**
 * Partial renderings, each a size, a cost and what it was made of: two other points, or an option
 * (stored as its complement) around one. Flat arrays take a third of the memory of objects.
 */
export class Points {
  /** What is held beside the points, counted in points of the same memory. */
  overhead = 0;
  readonly #work: Work;
  #count = 0;
  #slots = 0;
  #announced = FIRST_CAPACITY;
  /** Freed slots form a chain, each naming the next. */
  #free = NO_POINT;
  #measures: Vector = new Float64Array(3 * FIRST_CAPACITY);
  #parts = new Int32Array(2 * FIRST_CAPACITY);

  constructor(work: Work) {
    this.#work = work;
  }

  get held(): number {
    return this.#count + this.overhead;
  }

  size(point: number, axis: Axis): number {
    return this.#measures[3 * point + axis];
  }

  cost(point: number): number {
    return this.#measures[3 * point + 2];
  }

  add(width: number, height: number, cost: number, first: number, second: number): number {
    this.reserve(0);
    this.#work.spend(STEPS.point);
    if (this.#free === NO_POINT && 2 * this.#slots === this.#parts.length) this.#grow();
    const point = this.#free === NO_POINT ? this.#slots++ : this.#free;
    if (point === this.#free) this.#free = this.#parts[2 * point];
    this.#count++;
    this.#measures[3 * point] = width;
    this.#measures[3 * point + 1] = height;
    this.#measures[3 * point + 2] = cost;
    this.#parts[2 * point] = first;
    this.#parts[2 * point + 1] = second;
    return point;
  }

  reserve(overhead: number): void {
    this.overhead += overhead;
    const { points, onGrowth } = this.#work.limits;
    if (this.held >= points) throw new TooMuchWork(`${points} partial renderings in memory`);
    while (this.held >= this.#announced) {
      this.#announced *= 2;
      onGrowth?.(BYTES_PER_POINT * this.#announced);
    }
  }

  #grow(): void {
    const measures = new Float64Array(2 * this.#measures.length);
    const parts = new Int32Array(2 * this.#parts.length);
    measures.set(this.#measures);
    parts.set(this.#parts);
    this.#measures = measures;
    this.#parts = parts;
  }

  /** Mark and sweep: frees every point but those listed and those that they are made of. */
  keepOnly(lists: readonly (readonly number[])[]): void {
    this.#work.spend(this.#slots * STEPS.point);
    const isKept = new Uint8Array(this.#slots);
    const mark = (point: number): void => {
      if (point < 0 || isKept[point]) return;
      isKept[point] = 1;
      mark(this.#parts[2 * point]);
      mark(this.#parts[2 * point + 1]);
    };
    for (const list of lists) list.forEach(mark);
    this.#free = NO_POINT;
    this.#count = this.#slots;
    for (let point = this.#slots - 1; point >= 0; point--) {
      if (isKept[point]) continue;
      this.#parts[2 * point] = this.#free;
      this.#free = point;
      this.#count--;
    }
  }

  /** Writes out the options that a point was made of. */
  unfold(point: number, owners: readonly number[], picks: Picks): void {
    if (point === NO_POINT) return;
    const first = this.#parts[2 * point];
    if (first < 0) picks[owners[~first]] = ~first;
    else this.unfold(first, owners, picks);
    this.unfold(this.#parts[2 * point + 1], owners, picks);
  }
}
