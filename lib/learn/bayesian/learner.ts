import type { Vector } from "../../math/vector.ts";
import type { Constraint } from "../../model/constraints.ts";
import type { Belief } from "../../model/prior.ts";
import { Propagation } from "./propagation.ts";

/** Three to five are usual. */
const MOST_SWEEPS = 12;
/** In standard deviations. */
const SETTLED = 0.03;

/** What to believe of a user's weights after their answers. */
export function learnBelief(
  prior: Belief,
  directed: readonly boolean[],
  constraints: readonly Constraint[],
): Belief {
  const propagation = new Propagation(prior, directed, constraints);
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) if (propagation.sweep() < SETTLED) break;
  return propagation.belief();
}

/** The mean, which approximation can leave a little on the wrong side of a stated direction. */
export function beliefWeights({ mean }: Belief, directed: readonly boolean[]): Vector {
  return mean.map((weight, factor) => (directed[factor] ? Math.max(weight, 0) : weight));
}
