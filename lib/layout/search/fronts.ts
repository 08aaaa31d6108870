import type { Vector } from "../../math/vector.ts";
import type { GroupPlan } from "./groups.ts";
import { adds, type Front, Pareto, pointsOf, type Room } from "./pareto.ts";
import { type NodePart, type PairPart, type Part, roomBeside } from "./parts.ts";
import { type Axis, HEIGHT, NO_POINT, Points, WIDTH } from "./points.ts";
import type { Priced } from "./task.ts";
import { STEPS, type Work } from "./work.ts";

export const UNSET = -1;

interface Known {
  readonly room: Room;
  readonly budget: number;
  readonly front: Front;
}

/** A smaller part's whole front is cheaper to find once than a reduced one is for each room. */
const FEWEST_NODES_FOR_OWN_ROOM = 12;
/** Paddings that differ would otherwise multiply the rooms at every level. */
const MOST_ROOMS = 12;
/** The memory of a remembered front's lists, room and key, in points. */
const KNOWN_OVERHEAD = 12;

const EMPTY: Front = [[], []];
const SHARED: Room["isOwn"] = [false, false];

/** Whether a front that was found for one room holds all that is needed in another. */
function serves(known: Room, wanted: Room, axis: Axis): boolean {
  return !known.isOwn[axis] || (wanted.isOwn[axis] && known.most[axis] === wanted.most[axis]);
}

/** Finds each part's front, for the groups as they are set, and remembers it for later branches. */
export class Fronts {
  readonly points: Points;
  /** Per decision: the alternative that it is held to, or `UNSET`. */
  readonly settings: Int8Array;
  readonly #parts: readonly Part[];
  readonly #decisions: readonly Priced[];
  readonly #plan: GroupPlan;
  readonly #work: Work;
  readonly #pareto: Pareto;
  /** Per part: its least cost on an endless screen. */
  readonly #floors: Vector;
  #known: (Map<string, Known[]> | undefined)[];
  /** How far above its floor a part may go, before the whole is no better than the best so far. */
  #slack = Infinity;

  constructor(parts: readonly Part[], decisions: readonly Priced[], plan: GroupPlan, work: Work) {
    this.points = new Points(work);
    this.settings = new Int8Array(decisions.length).fill(UNSET);
    this.#parts = parts;
    this.#decisions = decisions;
    this.#plan = plan;
    this.#work = work;
    this.#pareto = new Pareto(this.points, work);
    this.#floors = new Float64Array(parts.length);
    this.#known = parts.map(() => undefined);
  }

  /** The whole layout's points that cost less than `budget`. They last until the next call. */
  ofRoot(isOwn: Room["isOwn"], budget: number): readonly number[] {
    if (this.points.held > this.#work.limits.points / 2) {
      this.points.clear();
      this.#known = this.#parts.map(() => undefined);
    }
    this.#work.spend(this.#parts.length * STEPS.comparison);
    const floors = this.#floors;
    for (const part of this.#parts) {
      if ("ways" in part) {
        const { cost, content } = part.ways[Math.max(this.settings[part.decision], 0)];
        floors[part.index] = cost + (content ? floors[content.index] : 0);
      } else floors[part.index] = floors[part.inner[0].index] + floors[part.inner[1].index];
    }
    const root = this.#parts[this.#parts.length - 1];
    this.#slack = budget - floors[root.index];
    return this.#slack > 0 ? pointsOf(this.#of(root, { most: root.most, isOwn })) : [];
  }

  #of(part: Part, wanted: Room): Front {
    const { least } = part;
    if (least[WIDTH] > wanted.most[WIDTH] || least[HEIGHT] > wanted.most[HEIGHT]) return EMPTY;
    const budget = this.#floors[part.index] + this.#slack;
    const known = this.#knownFor(part);
    for (const each of known) {
      const isUsable = serves(each.room, wanted, WIDTH) && serves(each.room, wanted, HEIGHT);
      if (isUsable && each.budget >= budget) return each.front;
    }
    const isWorthIt = part.nodeCount >= FEWEST_NODES_FOR_OWN_ROOM && known.length < MOST_ROOMS;
    const isOwn = isWorthIt ? wanted.isOwn : SHARED;
    const most = (axis: Axis): number => (isOwn[axis] ? wanted : part).most[axis];
    const room: Room = { most: [most(WIDTH), most(HEIGHT)], isOwn };
    const front = this.#tryGroups(part, room, budget);
    this.points.reserve(KNOWN_OVERHEAD);
    const stale = known.findIndex(
      (each) =>
        serves(room, each.room, WIDTH) && serves(room, each.room, HEIGHT) && each.budget <= budget,
    );
    known[stale < 0 ? known.length : stale] = { room, budget, front };
    return front;
  }

  #knownFor({ index }: Part): Known[] {
    const given = this.#plan.given[index];
    this.#work.spend(STEPS.lookup + given.length * STEPS.comparison);
    const key = String.fromCharCode(...given.map((group) => this.settings[group] - UNSET));
    this.#known[index] ??= new Map();
    let known = this.#known[index].get(key);
    if (!known) {
      known = [];
      this.#known[index].set(key, known);
      this.points.reserve(key.length >> 5);
    }
    return known;
  }

  /** The best over every way to set the local groups that end in this part. */
  #tryGroups(part: Part, room: Room, budget: number): Front {
    const tried = this.#plan.tried[part.index];
    if (tried.length === 0) return this.#build(part, room, budget);
    const candidates: number[] = [];
    const setFrom = (position: number, lost: number): void => {
      if (position === tried.length) {
        for (const point of pointsOf(this.#build(part, room, budget))) candidates.push(point);
        return;
      }
      const group = tried[position];
      const { members, costs } = this.#decisions[group];
      costs.forEach((cost, alternative) => {
        const total = lost + cost * members.length;
        this.settings[group] = alternative;
        if (total < this.#slack) setFrom(position + 1, total);
      });
      this.settings[group] = UNSET;
    };
    setFrom(0, 0);
    return this.#pareto.filter(candidates);
  }

  #build(part: Part, room: Room, budget: number): Front {
    this.#work.spend(STEPS.front);
    return "ways" in part ? this.#ofNode(part, room, budget) : this.#ofPair(part, room, budget);
  }

  #ofPair(pair: PairPart, room: Room, budget: number): Front {
    const most = (side: number, axis: Axis): number =>
      roomBeside(pair, side, axis, room.most[axis]);
    const keeps = (axis: Axis): boolean => room.isOwn[axis] && !adds(pair.arrange, axis);
    const isOwn: Room["isOwn"] = [keeps(WIDTH), keeps(HEIGHT)];
    const left = this.#of(pair.inner[0], { most: [most(0, WIDTH), most(0, HEIGHT)], isOwn });
    if (pointsOf(left).length === 0) return EMPTY;
    const right = this.#of(pair.inner[1], { most: [most(1, WIDTH), most(1, HEIGHT)], isOwn });
    return this.#pareto.join(left, right, pair.arrange, room, budget);
  }

  #ofNode({ ways, decision }: NodePart, room: Room, budget: number): Front {
    const { points } = this;
    const { isOwn } = room;
    const setting = this.settings[decision];
    const candidates: number[] = [];
    let ceiling = budget;
    for (const { option, size, cost, content } of setting === UNSET ? ways : [ways[setting]]) {
      if (cost + (content ? this.#floors[content.index] : 0) >= ceiling) break;
      const most = [room.most[WIDTH] - size[WIDTH], room.most[HEIGHT] - size[HEIGHT]] as const;
      const inner = content ? pointsOf(this.#of(content, { most, isOwn })) : [NO_POINT];
      this.#work.spend(inner.length);
      for (const point of inner) {
        const width = content ? points.size(point, WIDTH) : 0;
        const height = content ? points.size(point, HEIGHT) : 0;
        const total = cost + (content ? points.cost(point) : 0);
        if (width > most[WIDTH] || height > most[HEIGHT] || total >= ceiling) continue;
        const outerWidth = isOwn[WIDTH] ? 0 : width + size[WIDTH];
        const outerHeight = isOwn[HEIGHT] ? 0 : height + size[HEIGHT];
        candidates.push(points.add(outerWidth, outerHeight, total, ~option, point));
        // With the room all its own, only the cheapest point matters.
        if (isOwn[WIDTH] && isOwn[HEIGHT]) ceiling = total;
      }
    }
    return this.#pareto.filter(candidates);
  }
}
