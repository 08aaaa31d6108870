import type { Arrangement } from "../definition.ts";
import { type Axis, HEIGHT, NO_POINT, type Points, WIDTH } from "./points.ts";
import { Staircase } from "./staircase.ts";
import { STEPS, type Work } from "./work.ts";

/** The space that a part of the layout may take, by axis. */
export interface Room {
  readonly most: readonly [width: number, height: number];
  /** True where nothing else can use what is left over. Every size that fits then counts as zero. */
  readonly isOwn: readonly [width: boolean, height: boolean];
}

/** Points of which none is as narrow, as short and as cheap as another, sorted along either axis. */
export type Front = [byWidth: number[] | undefined, byHeight: number[] | undefined];

export function pointsOf(front: Front): readonly number[] {
  return front[WIDTH] ?? front[HEIGHT] ?? [];
}

export function adds(arrange: Arrangement, axis: Axis): boolean {
  return arrange === (axis === WIDTH ? "row" : "column");
}

/** In place of a stair's second point, once the stair has been dealt with. */
const SETTLED = -2;

/** Builds fronts by sweeping along one axis, with a staircase for the other axis and the cost. */
export class Pareto {
  readonly #points: Points;
  readonly #work: Work;
  readonly #left = new Staircase();
  readonly #right = new Staircase();
  readonly #joined = new Staircase();

  constructor(points: Points, work: Work) {
    this.#points = points;
    this.#work = work;
  }

  #sort(list: number[], axis: Axis): number[] {
    const points = this.#points;
    const other = axis === WIDTH ? HEIGHT : WIDTH;
    this.#work.spend(list.length * (32 - Math.clz32(list.length)) * STEPS.comparison);
    return list.sort(
      (left, right) =>
        points.size(left, axis) - points.size(right, axis) ||
        points.size(left, other) - points.size(right, other) ||
        points.cost(left) - points.cost(right),
    );
  }

  #sorted(front: Front, axis: Axis): readonly number[] {
    front[axis] ??= this.#sort([...pointsOf(front)], axis);
    return front[axis];
  }

  #collect(stairs: Staircase, steps: number): void {
    this.#work.spend(stairs.effort + steps);
    stairs.effort = 0;
  }

  /** O(n log n). */
  filter(candidates: number[]): Front {
    const points = this.#points;
    const stairs = this.#joined;
    stairs.length = 0;
    const kept = this.#sort(candidates, HEIGHT).filter((point) => {
      this.#collect(stairs, STEPS.comparison);
      return stairs.offer(points.size(point, WIDTH), points.cost(point), point, NO_POINT);
    });
    return [undefined, kept];
  }

  /**
   * The front of two parts that are arranged together, with costs under `budget`. A row is as high
   * as its higher part, so in a sweep by height a point needs only the other part's staircase so
   * far. That makes it O(points * stairs), where all pairs would be O(points^2).
   */
  join(left: Front, right: Front, arrange: Arrangement, room: Room, budget: number): Front {
    const points = this.#points;
    const [swept, along]: Axis[] = arrange === "column" ? [WIDTH, HEIGHT] : [HEIGHT, WIDTH];
    const lists = [this.#sorted(left, swept), this.#sorted(right, swept)];
    const sides = [this.#left, this.#right];
    const next = [0, 0];
    const isStack = arrange === "stack";
    const [most, isOwn] = [room.most[along], room.isOwn[along]];
    const sizeAt = (side: number): number =>
      next[side] < lists[side].length ? points.size(lists[side][next[side]], swept) : Infinity;
    const found: number[] = [];
    this.#left.length = this.#right.length = this.#joined.length = 0;
    for (;;) {
      const least = Math.min(sizeAt(0), sizeAt(1));
      if (least === Infinity || least > room.most[swept]) break;
      const level = room.isOwn[swept] ? room.most[swept] : least;
      let hasGained = false;
      for (let side = 0; side < sides.length; side++) {
        if (sizeAt(side) > level) continue;
        const stairs = sides[side];
        while (sizeAt(side) <= level) {
          const point = lists[side][next[side]++];
          const size = points.size(point, along);
          if (size <= most) stairs.offer(isStack && isOwn ? 0 : size, points.cost(point), point, 0);
          this.#collect(stairs, STEPS.point);
        }
        for (let stair = 0; stair < stairs.length; stair++) {
          if (stairs.second(stair) === SETTLED) continue;
          stairs.setSecond(stair, SETTLED);
          if (this.#pair(stairs, stair, sides[1 - side], isStack, most, isOwn, budget)) {
            hasGained = true;
          }
        }
        this.#work.spend(stairs.length >> 2);
      }
      if (hasGained) this.#emit(room.isOwn[swept] ? 0 : level, swept, found);
    }
    return swept === WIDTH ? [found, undefined] : [undefined, found];
  }

  /** Offers one stair together with each of the other side's that could be its best partner. */
  #pair(
    own: Staircase,
    stair: number,
    others: Staircase,
    isStack: boolean,
    most: number,
    isOwn: boolean,
    budget: number,
  ): boolean {
    const joined = this.#joined;
    const ownSize = own.size(stair);
    const ownCost = own.cost(stair);
    // In a stack, a partner as large as the next stair is better off with that one.
    const reach = stair + 1 < own.length ? own.size(stair + 1) : most;
    const last = others.within(isStack ? reach : most - ownSize);
    const start = Math.max(0, isStack ? others.within(ownSize) : isOwn ? last : 0);
    let hasGained = false;
    let below = -1;
    for (let other = start; other <= last; other++) {
      const cost = ownCost + others.cost(other);
      if (cost >= budget || (below >= 0 && joined.cost(below) <= cost)) continue;
      const both = isStack ? Math.max(ownSize, others.size(other)) : ownSize + others.size(other);
      const size = isOwn ? 0 : both;
      below = joined.within(size, below);
      if (below >= 0 && joined.cost(below) <= cost) continue;
      below = joined.insert(below, size, cost, own.first(stair), others.first(other));
      hasGained = true;
    }
    this.#collect(joined, (last + 1 - start) * STEPS.comparison + STEPS.point);
    return hasGained;
  }

  /** Makes points of the stairs that have appeared at this level of the sweep. */
  #emit(level: number, swept: Axis, found: number[]): void {
    const joined = this.#joined;
    for (let stair = 0; stair < joined.length; stair++) {
      const second = joined.second(stair);
      if (second === SETTLED) continue;
      const width = swept === WIDTH ? level : joined.size(stair);
      const height = swept === WIDTH ? joined.size(stair) : level;
      found.push(this.#points.add(width, height, joined.cost(stair), joined.first(stair), second));
      joined.setSecond(stair, SETTLED);
    }
    this.#work.spend(joined.length >> 2);
  }
}
