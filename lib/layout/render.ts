import type { Vector } from "../math/vector.ts";
import { Problem } from "../problem.ts";
import { type Box, type Picks, placeBoxes } from "./boxes.ts";
import { applyPins } from "./choices.ts";
import type { Choices, Size } from "./definition.ts";
import { type Layout, scoreOptions } from "./layout.ts";
import { bestPicks, nearestScreen } from "./search/goals.ts";
import { Work } from "./search/work.ts";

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

/** The rendering with the highest score that fits. Throws `NothingFits` or `TooMuchWork` otherwise. */
export function render(
  layout: Layout,
  weights: Vector,
  { screen = layout.screen, pins = {} }: RenderRequest = {},
  work: Work = new Work(),
): Rendering {
  const decisions = applyPins(layout, pins);
  const scores = scoreOptions(layout, weights);
  const task = { tree: layout, decisions, scores, screen, work };
  const picks = bestPicks(task);
  if (!picks) throw new NothingFits(screen, nearestScreen(task));
  return toRendering(layout, picks, scores, screen);
}

export function toRendering(layout: Layout, picks: Picks, scores: Vector, screen: Size): Rendering {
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
