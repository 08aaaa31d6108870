import type { Vector } from "../math/vector.ts";
import type { ModelDefinition } from "../model/definition.ts";
import type { Model } from "../model/model.ts";
import type { Belief, LabelBelief } from "../model/prior.ts";
import type { Taste } from "../model/weights.ts";
import type { SavedPanel } from "../sliders/panel.ts";
import { TUNING } from "../tuning.ts";
import { beliefWeights } from "./bayesian/learner.ts";
import type { Constraint, LabelTerm } from "./constraints.ts";
import { type Learned, learnHistory } from "./history.ts";
import { learnMaxMargin } from "./max-margin/learner.ts";
import type { Inequality } from "./max-margin/program.ts";
import { keepOrder, orderOf } from "./order.ts";

/** Part of every cache key. Raise it with any change that gives the same answers other weights. */
export const ALGORITHM_VERSION = 3;

/** Its weights and labels are those that are served. */
export interface Fit extends Taste, Learned {
  /** False where the max-margin solver's result failed its check. */
  readonly verified: boolean;
  /** The sliders as the last move left them, until a comparison comes. */
  readonly panel?: SavedPanel;
}

type Learner = (
  model: Model,
  constraints: readonly Constraint[],
  belief: Belief,
) => { weights: Vector; verified: boolean };

/** What the labels add to a constraint's gap. */
export function labelGaps(labels: readonly LabelBelief[]): (terms: readonly LabelTerm[]) => number {
  const means = new Map(labels.map(([group, label, mean]) => [`${group} ${label}`, mean]));
  return (terms) =>
    terms.reduce((sum, [group, label, amount]) => {
      return sum + amount * (means.get(`${group} ${label}`) ?? 0);
    }, 0);
}

/** The program learns the attributes' weights. Labels and the user's spread come from the belief. */
function toInequalities(
  { slots }: Model,
  constraints: readonly Constraint[],
  belief: Belief,
  unit: number,
): Inequality[] {
  const gapOf = labelGaps(belief.labels);
  return constraints.flatMap((constraint) => {
    const spreads = constraint.difference[slots.spread];
    const difference = spreads
      ? constraint.difference.with(slots.spread, 0)
      : constraint.difference;
    const offset = (gapOf(constraint.terms) + spreads * belief.mean[slots.spread]) / unit;
    return difference.some((entry) => entry !== 0) ? { ...constraint, difference, offset } : [];
  });
}

const LEARNERS: Record<ModelDefinition["learner"], Learner> = {
  "max-margin": (model, constraints, belief) => {
    const { prior, directed } = model;
    const unit = prior.isFitted ? TUNING.fittedMargin : 1;
    // The population's mean alone would lose its correlations, which the belief carries.
    const start = prior.isFitted ? beliefWeights(belief, directed) : prior.weights;
    const { weights, verified } = learnMaxMargin(
      { ...model, prior: { ...prior, weights: start.map((weight) => weight / unit) } },
      toInequalities(model, constraints, belief, unit),
    );
    return { weights: weights.map((weight) => weight * unit), verified };
  },
  bayesian: ({ directed }, _, belief) => ({
    weights: beliefWeights(belief, directed),
    verified: true,
  }),
};

function fitOf(model: Model, constraints: readonly Constraint[]): Fit {
  const order = model.fields.size === 0 ? orderOf(constraints) : undefined;
  const learned = learnHistory(model, constraints, !order);
  const { belief, constraintCount } = learned;
  const served =
    constraintCount === 0
      ? { weights: model.prior.weights, verified: true }
      : LEARNERS[model.definition.learner](model, constraints.slice(-constraintCount), belief);
  return { ...served, ...learned, labels: order ? keepOrder(belief.labels, order) : belief.labels };
}

const newcomers = new WeakMap<Model, Fit>();

/** A function of the model, its prior and the constraints alone. */
export function solve(model: Model, constraints: readonly Constraint[]): Fit {
  if (constraints.length > 0) return fitOf(model, constraints);
  if (!newcomers.has(model)) newcomers.set(model, fitOf(model, []));
  return newcomers.get(model) as Fit;
}
