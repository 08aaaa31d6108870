import { sum } from "../../math/vector.ts";
import type { GroupPlan } from "./groups.ts";
import { type Front, pointsOf, type Room } from "./pareto.ts";
import type { Part } from "./parts.ts";
import { type Axis, HEIGHT, type Points, WIDTH } from "./points.ts";
import { STEPS, type Work } from "./work.ts";

/** A front that holds every point within the room that costs less than the budget. */
interface Known {
  readonly room: Room;
  readonly budget: number;
  readonly front: Front;
}

/** What is known of one part, under one setting of the groups that it depends on. */
interface Notes {
  readonly fronts: Known[];
  /** The part's least cost, once that has been found. */
  floor: number | undefined;
}

/** The memory of a front's lists and room, or of a part's notes, in points. */
const OVERHEAD = 8;
/** The plan and the parts list each group once for every part that depends on it. */
const OVERHEAD_PER_GIVEN = 1;
const KEY_LENGTH_PER_POINT = 32;
/** Shares of the limit on points. What lies above the first is left for building one front. */
const CROWDED = 0.75;
const ROOMY = 0.55;

function servesAlong(known: Room, wanted: Room, axis: Axis): boolean {
  return !known.isOwn[axis] || (wanted.isOwn[axis] && known.most[axis] === wanted.most[axis]);
}

function serves(known: Known, room: Room, budget: number): boolean {
  return (
    known.budget >= budget &&
    servesAlong(known.room, room, WIDTH) &&
    servesAlong(known.room, room, HEIGHT)
  );
}

export function recall({ fronts }: Notes, room: Room, budget: number): Front | undefined {
  for (const known of fronts) if (serves(known, room, budget)) return known.front;
  return undefined;
}

/** Keeps fronts for other arrangements, other settings of local groups and later branches. */
export class Memory {
  /** A stack of the lists of points that are being worked on, which must not be freed. */
  readonly inUse: (readonly number[])[] = [];
  readonly #parts: readonly Part[];
  readonly #plan: GroupPlan;
  readonly #points: Points;
  readonly #work: Work;
  readonly #fixed: number;
  readonly #notes: (Map<string, Notes> | undefined)[];

  constructor(parts: readonly Part[], plan: GroupPlan, points: Points, work: Work) {
    this.#parts = parts;
    this.#plan = plan;
    this.#points = points;
    this.#work = work;
    this.#fixed = sum(plan.given.map(({ length }) => length)) * OVERHEAD_PER_GIVEN;
    points.reserve(this.#fixed);
    this.#notes = plan.given.map(() => undefined);
  }

  notesOn({ index }: Part, settings: Int8Array): Notes {
    const given = this.#plan.given[index];
    this.#work.spend(STEPS.lookup + given.length * STEPS.comparison);
    // A setting starts at -1, and V8 keeps a string of small codes in one byte each.
    const key =
      given.length > 0 ? String.fromCharCode(...given.map((group) => settings[group] + 1)) : "";
    this.#notes[index] ??= new Map();
    let notes = this.#notes[index].get(key);
    if (!notes) {
      notes = { fronts: [], floor: undefined };
      this.#notes[index].set(key, notes);
      this.#points.reserve(OVERHEAD + key.length / KEY_LENGTH_PER_POINT);
    }
    return notes;
  }

  keep({ fronts }: Notes, known: Known): void {
    const stale = fronts.findIndex(({ room, budget }) => serves(known, room, budget));
    if (stale < 0) this.#points.reserve(OVERHEAD);
    fronts[stale < 0 ? fronts.length : stale] = known;
  }

  /** When points run short, forgets the pairs' fronts and, if that frees too few, everything. */
  makeRoom(): void {
    const points = this.#points;
    const limit = this.#work.limits.points;
    if (points.held < CROWDED * limit) return;
    const kept = [...this.inUse];
    for (const part of this.#parts) {
      for (const { fronts } of this.#notes[part.index]?.values() ?? []) {
        if ("ways" in part) kept.push(...fronts.map(({ front }) => pointsOf(front)));
        else points.overhead -= OVERHEAD * fronts.splice(0).length;
      }
    }
    points.keepOnly(kept);
    if (points.held < ROOMY * limit) return;
    this.#notes.fill(undefined);
    points.overhead = this.#fixed;
    points.keepOnly(this.inUse);
    // What is in use cannot be freed, so trying again would only repeat this at every part.
    if (points.held >= ROOMY * limit) points.reserve(limit);
  }
}
