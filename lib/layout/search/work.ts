import { Problem } from "../../problem.ts";
import { countSteps } from "../../work.ts";
import { LAYOUT_LIMITS } from "../limits.ts";

interface WorkLimits {
  readonly steps: number;
  readonly points: number;
  /** Told what the search may take, each time that it has doubled. */
  readonly onGrowth?: (bytes: number) => void;
}

export class TooMuchWork extends Problem {
  constructor(limit: string) {
    super(
      "invalid",
      `Finding the best rendering takes more than the limit of ${limit}. Pin some nodes, round the sizes, use fewer groups that span the layout, or split it.`,
    );
  }
}

/** Counts the steps of one search or several, so that a request is served or refused alike on any machine. */
export class Work {
  readonly limits: WorkLimits;
  steps = 0;

  constructor(limits: Partial<WorkLimits> = {}) {
    this.limits = { steps: LAYOUT_LIMITS.steps, points: LAYOUT_LIMITS.points, ...limits };
  }

  spend(steps: number): void {
    this.steps += steps;
    countSteps(4 * steps);
    if (this.steps > this.limits.steps) throw new TooMuchWork(`${this.limits.steps} steps`);
  }
}

/** What the slower operations count as, so that a step takes about as long in any search. */
export const STEPS = { comparison: 2, node: 8, point: 6, lookup: 30, front: 150 } as const;
