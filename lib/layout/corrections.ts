// Rendering with what a user has corrected held in place.
import type { Vector } from "../math/vector.ts";
import { unlessRefused } from "../problem.ts";
import { fits, type Picks, placeBoxes } from "./boxes.ts";
import { applyPins } from "./choices.ts";
import type { Choices } from "./definition.ts";
import type { Layout } from "./layout.ts";
import { LAYOUT_LIMITS } from "./limits.ts";
import { type Rendering, type RenderRequest, render } from "./render.ts";
import { anyPicks } from "./search/goals.ts";
import { type Task, take } from "./search/task.ts";
import { STEPS, Work } from "./search/work.ts";
import { type Decision, findOption, holdTo } from "./tree.ts";

export interface Correction {
  /** The id of the critique that it came from. */
  readonly id: string;
  /** Of one node or, where `isScreen`, of all. */
  readonly choices: Choices;
  readonly isScreen?: boolean;
}

interface CorrectedRendering extends Rendering {
  /** The ids of the overrides that it could not hold. */
  readonly dropped?: string[];
}

/** The decisions that the choices settle, by number. The layout may have lost some since. */
function settle(layout: Layout, choices: Choices): Map<number, Decision> {
  const settled = new Map<number, Decision>();
  for (const [id, choice] of Object.entries(choices)) {
    const node = layout.indexOf.get(id);
    if (node === undefined || settled.has(layout.decisionOf[node])) continue;
    const decision = layout.decisionOf[node];
    const held = holdTo(layout.decisions[decision], node, findOption(layout, node, choice));
    if (held) settled.set(decision, held);
  }
  return settled;
}

/** Any rendering that fits. A small change to the `last` one usually does, and spares a search. */
function findRoom(
  task: Omit<Task, "scores">,
  last: Picks | undefined,
  changed: Iterable<Decision>,
): Picks | undefined {
  task.work.spend(task.tree.options.length * STEPS.node);
  const picks = last?.slice();
  if (!picks) return anyPicks(task);
  for (const decision of changed) take(picks, decision, 0);
  return fits(placeBoxes(task.tree, picks)[0], task.screen) ? picks : anyPicks(task);
}

/**
 * The best rendering that keeps the pins, and then each correction that still fits, newest first.
 * An override replaces any older one of its node or group, whether it fits or not.
 */
export function renderCorrected(
  layout: Layout,
  weights: Vector,
  { screen = layout.screen, pins = {} }: RenderRequest,
  newestFirst: readonly Correction[],
  work: Work,
): CorrectedRendering {
  let decisions = applyPins(layout, pins);
  const held = settle(layout, pins);
  const overridden = new Set<number>();
  const dropped: string[] = [];
  // A bound of its own, so that no number of corrections can make a render fail.
  const fitting = new Work({ ...work.limits, steps: LAYOUT_LIMITS.aidSteps });
  let room: Picks | undefined;
  for (const { id, choices, isScreen } of newestFirst) {
    const wanted = [...settle(layout, choices)];
    if (!isScreen && wanted.some(([decision]) => overridden.has(decision))) continue;
    const open = new Map(wanted.filter(([decision]) => !held.has(decision)));
    const tried = decisions.map((decision, index) => open.get(index) ?? decision);
    const task = { tree: layout, decisions: tried, screen, work: fitting };
    const found = open.size > 0 && unlessRefused(() => findRoom(task, room, open.values()));
    if (found) {
      [decisions, room] = [tried, found];
      for (const [index, decision] of open) held.set(index, decision);
    }
    if (isScreen) continue;
    for (const [index] of wanted) overridden.add(index);
    const isHeld = wanted.some(
      ([index, { alternatives }]) => held.get(index)?.alternatives[0] === alternatives[0],
    );
    if (!isHeld) dropped.push(id);
  }
  const rendering = render({ ...layout, decisions }, weights, { screen }, work);
  return dropped.length > 0 ? { ...rendering, dropped } : rendering;
}
