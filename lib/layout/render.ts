import type { Vector } from "../math/vector.ts";
import { Problem } from "../problem.ts";
import { type Box, placeBoxes } from "./boxes.ts";
import { applyPins } from "./choices.ts";
import type { Choices, Size } from "./definition.ts";
import { type Layout, scoreOptions } from "./layout.ts";
import { LAYOUT_LIMITS } from "./limits.ts";
import { bestPicks, nearestScreen } from "./search/goals.ts";
import { preferEarlier } from "./search/ties.ts";
import { Work, type WorkLimits } from "./search/work.ts";

export interface RenderRequest {
  /** In place of the layout's own. */
  readonly screen?: Size | undefined;
  readonly pins?: Choices | undefined;
}

export interface Rendering extends Size {
  readonly choices: Choices;
  readonly score: number;
  readonly boxes: Readonly<Record<string, Box>>;
}

export class NothingFits extends Problem {
  /** A screen that holds a rendering with the same pins and groups. */
  readonly wouldFit: Size;

  constructor(screen: Size, wouldFit: Size) {
    const detail = `nothing fits in ${screen.width} x ${screen.height}; a screen of ${wouldFit.width} x ${wouldFit.height} would do`;
    super("invalid", detail, ["screen"]);
    this.wouldFit = wouldFit;
    this.with({ wouldFit });
  }
}

/** For a caller that renders many times, and wants one bound on them all. */
export function createWork(limits: Partial<WorkLimits> = {}): Work {
  return new Work({ steps: LAYOUT_LIMITS.steps, points: LAYOUT_LIMITS.points, ...limits });
}

/** The rendering with the highest score that fits. Throws `NothingFits` or `TooMuchWork` otherwise. */
export function render(
  layout: Layout,
  weights: Vector,
  { screen = layout.screen, pins = {} }: RenderRequest = {},
  work: Work = createWork(),
): Rendering {
  const decisions = applyPins(layout, pins);
  const scores = scoreOptions(layout, weights);
  const task = { tree: layout, decisions, scores, screen, work };
  const picks = bestPicks(task);
  if (!picks) throw new NothingFits(screen, nearestScreen(task));
  preferEarlier(task, picks);
  const boxes = placeBoxes(layout, picks);
  const byNode = <T>(entry: (node: number) => T): Record<string, T> =>
    Object.fromEntries(layout.nodes.map(({ id }, node) => [id, entry(node)]));
  return {
    choices: byNode((node) => layout.options[picks[node]].id),
    // A rounded sum may pass the screen in its last digits.
    width: Math.min(boxes[0].width, screen.width),
    height: Math.min(boxes[0].height, screen.height),
    score: picks.reduce((total, option) => total + scores[option], 0),
    boxes: byNode((node) => boxes[node]),
  };
}

/** A search's time grows faster than its free nodes, and a comparison's legibility falls with them. */
const NEIGHBOURS = 48;

/**
 * The `present` rendering with one node's option changed. The containers around that node, and the
 * nodes nearest it in reading order, make room. In a small layout, those are all of them.
 */
export function renderChange(
  layout: Layout,
  weights: Vector,
  present: Rendering,
  id: string,
  option: string,
  work: Work,
): Rendering {
  if (present.choices[id] === option) return present;
  const { nodes, decisions, decisionOf, parents } = layout;
  const node = layout.indexOf.get(id) as number;
  const first = Math.max(0, Math.min(node - NEIGHBOURS / 2, nodes.length - NEIGHBOURS));
  const near = new Set(Array.from({ length: NEIGHBOURS }, (_, offset) => first + offset));
  for (let above = node; above >= 0; above = parents[above]) near.add(above);
  const kept = decisions
    .filter(
      ({ members }, at) => at !== decisionOf[node] && !members.every((each) => near.has(each)),
    )
    .map(({ members: [member] }) => [nodes[member].id, present.choices[nodes[member].id]]);
  return render(layout, weights, { pins: Object.fromEntries([...kept, [id, option]]) }, work);
}
