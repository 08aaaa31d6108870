import { type Picks, placeBoxes } from "../boxes.ts";
import type { Size } from "../definition.ts";
import { Fronts, UNSET } from "./fronts.ts";
import { planGroups } from "./groups.ts";
import { splitIntoParts } from "./parts.ts";
import { HEIGHT, WIDTH } from "./points.ts";
import { type Priced, price, type Task, take } from "./task.ts";
import { STEPS } from "./work.ts";

/** What a search minimizes. */
interface Goal {
  /** The room for the root, by axis. */
  readonly most: readonly [number, number];
  /** True where the value is the cost alone, for anything that fits. */
  readonly isCost: boolean;
  /** Never less for a larger size or cost, and never below zero. */
  readonly value: (size: Size, cost: number) => number;
}

interface Found {
  readonly value: number;
  readonly picks: Picks;
}

/** Relative. A gain this small is the same costs, added in another order. */
const ROUNDING = 1e-13;

/**
 * Branch and bound over the wide groups. The bound is the exact best rendering with the groups not
 * yet set left untied, so a group is branched on only when its members really do disagree.
 */
export class Search {
  /** The best so far. It is the best of all only once `run` has returned. */
  best: Picks | undefined;
  #bar = Infinity;
  readonly #task: Task;
  readonly #goal: Goal;
  readonly #decisions: readonly Priced[];
  readonly #costs: Float64Array;

  constructor(task: Task, goal: Goal) {
    this.#task = task;
    this.#goal = goal;
    this.#decisions = task.decisions.map((decision) => price(task, decision));
    this.#costs = new Float64Array(task.tree.options.length);
    const cheapest = new Int32Array(task.tree.nodes.length);
    for (const decision of this.#decisions) {
      take(cheapest, decision, 0);
      decision.alternatives.forEach((options, alternative) => {
        for (const option of options) this.#costs[option] = decision.costs[alternative];
      });
    }
    this.#consider(cheapest);
  }

  run(): void {
    if (this.#bar === 0) return;
    const { tree, work } = this.#task;
    const parts = splitIntoParts(tree, this.#decisions, this.#goal.most);
    const plan = planGroups(parts, this.#decisions);
    work.spend(parts.length * STEPS.front);
    const fronts = new Fronts(parts, this.#decisions, plan, work);
    const bound = this.#relax(fronts);
    if (bound) this.#branch(fronts, plan.wide, bound);
  }

  #consider(picks: Picks): void {
    this.#task.work.spend(picks.length * STEPS.node);
    const cost = picks.reduce((total, option) => total + this.#costs[option], 0);
    const value = this.#goal.value(placeBoxes(this.#task.tree, picks)[0], cost);
    if (value >= this.#bar) return;
    this.best = picks;
    this.#bar = value * (1 - ROUNDING);
  }

  #relax(fronts: Fronts): Found | undefined {
    const { points } = fronts;
    const { tree, work } = this.#task;
    const { isCost } = this.#goal;
    let best: number | undefined;
    let least = this.#bar;
    for (const point of fronts.ofRoot([isCost, isCost], isCost ? this.#bar : Infinity)) {
      const size = { width: points.size(point, WIDTH), height: points.size(point, HEIGHT) };
      const value = this.#goal.value(size, points.cost(point));
      if (value < least) [best, least] = [point, value];
    }
    if (best === undefined) return undefined;
    const picks = new Int32Array(tree.nodes.length);
    work.spend(picks.length * STEPS.node);
    points.unfold(best, tree.owners, picks);
    return { value: least, picks };
  }

  /** The group whose members disagree at the highest stakes, and the picks with every group agreed. */
  #dispute(wide: readonly number[], picks: Picks): { group: number | undefined; agreed: Picks } {
    const agreed = picks.slice();
    let group: number | undefined;
    let highest = -1;
    for (const candidate of wide) {
      const decision = this.#decisions[candidate];
      const { members, alternatives, costs } = decision;
      this.#task.work.spend(members.length * alternatives.length);
      const taken = members.map((member, place) =>
        alternatives.findIndex((options) => options[place] === picks[member]),
      );
      // A dearer alternative was taken for its size, so it is the likeliest to fit everywhere.
      const dearest = Math.max(...taken);
      if (dearest === Math.min(...taken)) continue;
      take(agreed, decision, dearest);
      const stakes = taken.reduce((total, each) => total + costs[dearest] - costs[each], 0);
      if (stakes > highest) [group, highest] = [candidate, stakes];
    }
    return { group, agreed };
  }

  #branch(fronts: Fronts, wide: readonly number[], bound: Found): void {
    const { group, agreed } = this.#dispute(wide, bound.picks);
    this.#consider(agreed);
    if (group === undefined || bound.value >= this.#bar) return;
    const { members, alternatives } = this.#decisions[group];
    const isTaken = (alternative: number): boolean =>
      members.some((member, place) => bound.picks[member] === alternatives[alternative][place]);
    const all = [...alternatives.keys()];
    // What no member wanted is tried last, when the best so far can cut its search short.
    for (const round of [all.filter(isTaken), all.filter((each) => !isTaken(each))]) {
      const branches = round.flatMap((alternative) => {
        fronts.settings[group] = alternative;
        const found = bound.value < this.#bar && this.#relax(fronts);
        return found ? [{ alternative, found }] : [];
      });
      branches.sort((left, right) => left.found.value - right.found.value);
      for (const { alternative, found } of branches) {
        fronts.settings[group] = alternative;
        if (found.value < this.#bar) this.#branch(fronts, wide, found);
      }
    }
    fronts.settings[group] = UNSET;
  }
}
