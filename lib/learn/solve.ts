import { LIMITS } from "../limits.ts";
import type { Vector } from "../math/vector.ts";
import type { Answer } from "../model/answers.ts";
import { answerConstraints, type Constraint } from "../model/constraints.ts";
import type { ModelDefinition } from "../model/definition.ts";
import type { Model } from "../model/model.ts";
import type { Belief } from "../model/prior.ts";
import { beliefWeights, learnBelief } from "./bayesian/learner.ts";
import { learnMaxMargin } from "./max-margin/learner.ts";

/** Part of every cache key. Raise it with any change that gives the same answers other weights. */
export const ALGORITHM_VERSION = 1;

export interface Fit {
  /** Per factor. These are the weights that are served. */
  readonly weights: Vector;
  /** Gives either learner its confidence, probabilities and questions. */
  readonly belief: Belief;
  /** False where the max-margin solver's result failed its check. */
  readonly verified: boolean;
}

type Learner = (
  model: Model,
  constraints: readonly Constraint[],
  belief: Belief,
) => Omit<Fit, "belief">;

/** A margin of 1 would throw weights that are already close far off. Tuned on simulated users. */
const FITTED_MARGIN = 1 / 3;

const LEARNERS: Record<ModelDefinition["learner"], Learner> = {
  "max-margin": (model, constraints, belief) => {
    if (!model.prior.isFitted) return learnMaxMargin(model, constraints);
    // The population's mean alone would lose its correlations, which the belief carries.
    const start = beliefWeights(belief, model.directed).map((weight) => weight / FITTED_MARGIN);
    const { weights, verified } = learnMaxMargin(
      { ...model, prior: { ...model.prior, weights: start } },
      constraints,
    );
    return { weights: weights.map((weight) => weight * FITTED_MARGIN), verified };
  },
  bayesian: ({ directed }, _, belief) => ({
    weights: beliefWeights(belief, directed),
    verified: true,
  }),
};

/** The constraints of the newest answers that fit the limit. A history runs from oldest to newest. */
export function historyConstraints(
  model: Model,
  history: readonly Answer[],
  limit: number = LIMITS.constraints,
): Constraint[] {
  const knowsNone = history.some((answer) => answer.type === "choice" && answer.chosen === null);
  const constraints: Constraint[] = [];
  for (const answer of history.toReversed()) {
    const next = answerConstraints(model, answer, knowsNone);
    if (constraints.length + next.length > limit) break;
    constraints.push(...next.reverse());
  }
  return constraints.reverse();
}

/** A function of the model, its prior and the constraints alone. */
export function solve(model: Model, constraints: readonly Constraint[]): Fit {
  const belief = learnBelief(model.prior.belief, model.directed, constraints);
  if (constraints.length === 0) return { weights: model.prior.weights, belief, verified: true };
  return { ...LEARNERS[model.definition.learner](model, constraints, belief), belief };
}
