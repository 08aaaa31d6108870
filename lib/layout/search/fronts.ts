import type { GroupPlan } from "./groups.ts";
import { Memory, recall } from "./memory.ts";
import { adds, type Front, Pareto, pointsOf, type Room } from "./pareto.ts";
import { type NodePart, type PairPart, type Part, roomBeside } from "./parts.ts";
import { type Axis, HEIGHT, NO_POINT, Points, WIDTH } from "./points.ts";
import type { Priced } from "./task.ts";
import { STEPS, type Work } from "./work.ts";

export const UNSET = -1;

/** A smaller part's whole front is cheaper to find once than a cut one is for each request. */
const FEWEST_NODES_TO_CUT = 6;
/** Paddings that differ would otherwise multiply the rooms at every level. */
const MOST_ROOMS = 64;

const EMPTY: Front = [[], []];
const SHARED: Room["isOwn"] = [false, false];
const ALONE: Room["isOwn"] = [true, true];

function isAlone({ isOwn }: Room): boolean {
  return isOwn[WIDTH] && isOwn[HEIGHT];
}

/**
 * Finds each part's front, for the groups as they are set. A front is asked for with a room and a
 * budget. It may hold points beyond either, which the asker drops.
 */
export class Fronts {
  readonly points: Points;
  /** Per decision: the alternative that it is held to, or `UNSET`. */
  readonly settings: Int8Array;
  readonly #root: Part;
  readonly #decisions: readonly Priced[];
  readonly #plan: GroupPlan;
  readonly #work: Work;
  readonly #pareto: Pareto;
  readonly #memory: Memory;

  constructor(parts: readonly Part[], decisions: readonly Priced[], plan: GroupPlan, work: Work) {
    this.points = new Points(work);
    this.settings = new Int8Array(decisions.length).fill(UNSET);
    this.#root = parts[parts.length - 1];
    this.#decisions = decisions;
    this.#plan = plan;
    this.#work = work;
    this.#pareto = new Pareto(this.points, work);
    this.#memory = new Memory(parts, plan, this.points, work);
  }

  /** The whole layout's points. They last until the next call. */
  ofRoot(isOwn: Room["isOwn"], budget: number): readonly number[] {
    return pointsOf(this.#of(this.#root, { most: this.#root.most, isOwn }, budget));
  }

  #of(part: Part, wanted: Room, asked: number): Front {
    const { least } = part;
    if (least[WIDTH] > wanted.most[WIDTH] || least[HEIGHT] > wanted.most[HEIGHT]) return EMPTY;
    this.#memory.makeRoom();
    const notes = this.#memory.notesOn(part, this.settings);
    const known = recall(notes, wanted, asked);
    if (known) return known;
    const isCut = part.nodeCount >= FEWEST_NODES_TO_CUT;
    const isOwn = isCut && notes.fronts.length < MOST_ROOMS ? wanted.isOwn : SHARED;
    const most = (axis: Axis): number => (isOwn[axis] ? wanted : part).most[axis];
    const room: Room = { most: [most(WIDTH), most(HEIGHT)], isOwn };
    const budget = isCut ? asked : Infinity;
    const front = this.#tryGroups(part, room, budget);
    const isFinal = isAlone(room) && pointsOf(front).length > 0;
    this.#memory.keep(notes, { room, budget: isFinal ? Infinity : budget, front });
    return front;
  }

  /**
   * A lower bound on a part's cost: that of each of its nodes with the screen to itself. The search
   * for it stops at `limit`.
   */
  #floor(part: Part, limit: number): number {
    const notes = this.#memory.notesOn(part, this.settings);
    if (notes.floor !== undefined) return notes.floor;
    let floor = limit;
    if ("ways" in part) {
      const room = { most: part.most, isOwn: ALONE };
      floor = Math.min(limit, this.#cheapest(this.#of(part, room, limit), room));
    } else {
      const left = this.#floor(part.inner[0], limit);
      if (left < limit) {
        const right = this.#floor(part.inner[1], limit - left);
        if (right < limit - left) floor = left + right;
      }
    }
    if (floor < limit) notes.floor = floor;
    return floor;
  }

  /** The best over every way to set the local groups that end in this part. */
  #tryGroups(part: Part, room: Room, budget: number): Front {
    const tried = this.#plan.tried[part.index];
    if (tried.length === 0) return this.#build(part, room, budget);
    const candidates: number[] = [];
    this.#memory.inUse.push(candidates);
    let ceiling = budget;
    const setFrom = (position: number, lost: number): void => {
      if (position === tried.length) {
        for (const point of pointsOf(this.#build(part, room, ceiling))) {
          candidates.push(point);
          if (isAlone(room)) ceiling = Math.min(ceiling, this.points.cost(point));
        }
        return;
      }
      const group = tried[position];
      const { members, costs } = this.#decisions[group];
      costs.forEach((cost, alternative) => {
        const total = lost + cost * members.length;
        this.settings[group] = alternative;
        if (total < ceiling) setFrom(position + 1, total);
      });
      this.settings[group] = UNSET;
    };
    setFrom(0, 0);
    this.#memory.inUse.pop();
    return this.#pareto.filter(candidates);
  }

  #build(part: Part, room: Room, budget: number): Front {
    this.#work.spend(STEPS.front);
    const { inUse } = this.#memory;
    const depth = inUse.length;
    const front =
      "ways" in part ? this.#ofNode(part, room, budget) : this.#ofPair(part, room, budget);
    inUse.length = depth;
    return front;
  }

  #ofPair(pair: PairPart, room: Room, budget: number): Front {
    const keeps = (axis: Axis): boolean => room.isOwn[axis] && !adds(pair.arrange, axis);
    const isOwn: Room["isOwn"] = [keeps(WIDTH), keeps(HEIGHT)];
    const roomFor = (side: number): Room => {
      const most = (axis: Axis): number => roomBeside(pair, side, axis, room.most[axis]);
      return { most: [most(WIDTH), most(HEIGHT)], isOwn };
    };
    const spare = budget === Infinity ? budget : budget - this.#floor(pair.inner[1], budget);
    const left = spare > 0 ? this.#of(pair.inner[0], roomFor(0), spare) : EMPTY;
    const spent = this.#cheapest(left, roomFor(0));
    if (spent >= spare) return EMPTY;
    this.#memory.inUse.push(pointsOf(left));
    const right = this.#of(pair.inner[1], roomFor(1), budget - spent);
    return this.#pareto.join(left, right, pair.arrange, room, budget);
  }

  /** Infinity if no point fits. */
  #cheapest(front: Front, { most }: Room): number {
    const { points } = this;
    let cost = Infinity;
    this.#work.spend(pointsOf(front).length);
    for (const point of pointsOf(front)) {
      if (points.size(point, WIDTH) > most[WIDTH] || points.size(point, HEIGHT) > most[HEIGHT])
        continue;
      cost = Math.min(cost, points.cost(point));
    }
    return cost;
  }

  #ofNode({ ways, stacksFirst, decision }: NodePart, room: Room, budget: number): Front {
    const { points } = this;
    const { isOwn } = room;
    const setting = this.settings[decision];
    const candidates: number[] = [];
    this.#memory.inUse.push(candidates);
    let ceiling = budget;
    // A stack's children do not compete for room, so it is quick, and it caps the other ways' cost.
    const open = setting !== UNSET ? [ways[setting]] : isAlone(room) ? stacksFirst : ways;
    for (const { option, size, cost, content } of open) {
      const spare = ceiling - cost;
      if (spare <= 0 || (content && spare < Infinity && this.#floor(content, spare) >= spare))
        continue;
      const most = [room.most[WIDTH] - size[WIDTH], room.most[HEIGHT] - size[HEIGHT]] as const;
      const inner = content ? pointsOf(this.#of(content, { most, isOwn }, spare)) : [NO_POINT];
      this.#work.spend(inner.length);
      for (const point of inner) {
        const width = content ? points.size(point, WIDTH) : 0;
        const height = content ? points.size(point, HEIGHT) : 0;
        const total = cost + (content ? points.cost(point) : 0);
        if (width > most[WIDTH] || height > most[HEIGHT] || total >= ceiling) continue;
        const outerWidth = isOwn[WIDTH] ? 0 : width + size[WIDTH];
        const outerHeight = isOwn[HEIGHT] ? 0 : height + size[HEIGHT];
        candidates.push(points.add(outerWidth, outerHeight, total, ~option, point));
        if (isAlone(room)) ceiling = total;
      }
    }
    return this.#pareto.filter(candidates);
  }
}
