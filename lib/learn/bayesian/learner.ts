import type { Vector } from "../../math/vector.ts";
import type { Belief } from "../../model/prior.ts";
import type { Constraint } from "../constraints.ts";
import { Propagation, type Start } from "./propagation.ts";

/** Three to five are usual. */
const MOST_SWEEPS = 12;
/** In standard deviations. */
const SETTLED = 0.03;

export function settle(propagation: Propagation): Belief {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) if (propagation.sweep() < SETTLED) break;
  return propagation.belief();
}

/** What to believe of a user's weights after their answers. */
export function learnBelief(start: Start, constraints: readonly Constraint[]): Belief {
  return settle(new Propagation(start, constraints));
}

/** The mean, which approximation can leave a little on the wrong side of a stated direction. */
export function beliefWeights(
  { mean }: Pick<Belief, "mean">,
  directed: readonly boolean[],
): Vector {
  return mean.map((weight, factor) => (directed[factor] ? Math.max(weight, 0) : weight));
}
