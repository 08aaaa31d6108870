import { allowance, fits, type Picks, placeBoxes } from "../boxes.ts";
import type { Size } from "../definition.ts";
import { Search } from "./branch.ts";
import type { Task } from "./task.ts";
import { preferEarlier } from "./ties.ts";
import { TooMuchWork } from "./work.ts";

/** The options with the highest score that fit the screen, if any do. */
function cheapestPicks(task: Task): Picks | undefined {
  const { screen } = task;
  const search = new Search(task, {
    most: [allowance(screen.width), allowance(screen.height)],
    isCost: true,
    value: (size, cost) => (fits(size, screen) ? cost : Infinity),
  });
  search.run();
  return search.best;
}

export function bestPicks(task: Task): Picks | undefined {
  const picks = cheapestPicks(task);
  if (picks) preferEarlier(task, picks);
  return picks;
}

/** With no scores to weigh, the search ends at the first rendering that fits. */
export function anyPicks(task: Omit<Task, "scores">): Picks | undefined {
  return cheapestPicks({ ...task, scores: new Float64Array(task.tree.options.length) });
}

/** Enough to hide the rounding of a sum, and to stay within the allowance for it. */
const SHOWN_DIGITS = 12;

/** The screen that fits a rendering after the least growth in width plus height. */
export function nearestScreen(task: Task): Size {
  const { tree, scores, screen } = task;
  const search = new Search(
    { ...task, scores: scores.map(() => 0) },
    {
      most: [Number.MAX_VALUE, Number.MAX_VALUE],
      isCost: false,
      value: ({ width, height }) =>
        Math.max(0, width - screen.width) + Math.max(0, height - screen.height),
    },
  );
  try {
    search.run();
  } catch (error) {
    // Any rendering's size is a true answer here, so the nearest so far will do.
    if (!(error instanceof TooMuchWork)) throw error;
  }
  const [size] = placeBoxes(tree, search.best as Picks);
  const grown = (side: keyof Size): number =>
    Math.max(screen[side], Number(size[side].toPrecision(SHOWN_DIGITS)));
  return { width: grown("width"), height: grown("height") };
}
