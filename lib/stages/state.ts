// The state that reports a user's fit.
import { z } from "zod";
import { progressSchema } from "../ask/progress.ts";
import type { Contents } from "../candidates/source.ts";
import { historyConstraints } from "../learn/constraints.ts";
import { reviewAnswers } from "../learn/review.ts";
import type { Fit } from "../learn/solve.ts";
import { dot, sum } from "../math/vector.ts";
import { type Context, checkContext, contextSchema } from "../model/context.ts";
import { weightsSchema } from "../model/definition.ts";
import { averageFeatures } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { ownThreshold } from "../model/prior.ts";
import { valuesSchema } from "../model/values.ts";
import {
  describeCurves,
  describeWeights,
  ifAny,
  importanceOf,
  labelScores,
} from "../model/weights.ts";
import { curveRanges } from "../rank/curve-ranges.ts";
import { importanceRanges } from "../rank/importance.ts";
import { withRole } from "./roles.ts";
import { type FittedUser, progressOn, type SolvedUser } from "./user.ts";

const numbers = z.record(z.string(), z.number());

function perBlock<T extends z.ZodType>(entry: T) {
  return z.record(z.string(), z.union([entry, z.record(z.string(), entry)]));
}

export const curvesSchema = perBlock(z.array(z.array(z.number()).length(2)));

export const importanceSchema = withRole(
  "display",
  numbers.describe("Each attribute's share of how far the score moves from item to item."),
);

export const thresholdSchema = z
  .number()
  .optional()
  .describe("The score below which the user would pick nothing, or dislike an item.");

export const stateSchema = progressSchema
  .extend({
    version: z.int().describe("Raised by every answer and every undo."),
    answers: z.int().describe("How many answers stand."),
    weights: weightsSchema,
    curves: withRole(
      "display",
      curvesSchema
        .optional()
        .describe("Points `[value, score]`, joined by straight lines and flat beyond the ends."),
    ),
    ideal: withRole("verbatim", perBlock(z.number()).optional().describe("Where a curve peaks.")),
    appeal: withRole(
      "display",
      numbers.optional().describe("What each item adds to its score beyond its attributes, by id."),
    ),
    partial: z
      .literal(true)
      .optional()
      .describe(
        "Of `appeal`, tags and open categories, it has only what this user answered about.",
      ),
    importance: importanceSchema,
    threshold: thresholdSchema,
    defaults: withRole(
      "verbatim",
      valuesSchema
        .optional()
        .describe("The attributes' defaults, other than 0 and false on a line."),
    ),
    by: z
      .record(z.string(), z.string())
      .optional()
      .describe("The context that each attribute varies by."),
  })
  .meta({ id: "State" });

export const solveRequest = z.strictObject({
  context: contextSchema.describe("Gives the importances and the progress in this context alone."),
});

export const solutionSchema = stateSchema
  .extend({
    importanceRange: z
      .record(z.string(), z.array(z.number()).length(2))
      .describe("For each attribute, the low and high end of an 80% interval."),
    curveRange: withRole(
      "display",
      perBlock(z.array(z.array(z.number()).length(3)))
        .optional()
        .describe("For each point of `curves`, `[value, low, high]`: an 80% interval."),
    ),
    margin: z.number().nullable().describe("The least score by which a preferred option leads."),
    contradicted: z
      .array(z.string())
      .describe("The ids of the answers that the weights go against."),
    verified: z
      .boolean()
      .describe("False if the solver's result failed its check and an estimate stands in."),
  })
  .meta({ id: "Solution" });

export type State = z.infer<typeof stateSchema>;

/** Nothing until an answer or the population has told of it. */
export function thresholdOf(model: Model, fit: Fit, context?: Context): number | undefined {
  const { slots, contexts, prior } = model;
  if (fit.belief.mean[slots.none] === ownThreshold(model) || (contexts.length > 0 && !context))
    return undefined;
  return dot(fit.weights, averageFeatures(model, context, slots.none).factors) * prior.unit;
}

/** More of the crowd's labels than this would slow every answer down. `GET U/weights` has them all. */
const MOST_LABELS_IN_STEP = 1000;

export function stateOf(model: Model, user: SolvedUser, isStep = false): State {
  const { version, answerCount, fit, progress } = user;
  const labels = sum(model.prior.labels.map(({ places }) => places.size));
  const isWhole = !isStep || labels <= MOST_LABELS_IN_STEP;
  const { curves, ideal } = describeCurves(model, fit.weights);
  const appealGroup = model.groups.findIndex(({ field }) => !field);
  const appeal = appealGroup < 0 ? {} : labelScores(model, fit, appealGroup, isWhole);
  const attributes = [...model.fields.values()].map(({ attribute }) => attribute);
  const defaults = attributes.filter(
    (each) => each.default || Object.hasOwn(curves ?? {}, each.name),
  );
  return {
    version,
    answers: answerCount,
    ...progress,
    ...describeWeights(model, fit, isWhole),
    curves,
    ideal,
    appeal: Object.keys(appeal).length > 0 ? appeal : undefined,
    partial: isWhole ? undefined : true,
    threshold: thresholdOf(model, fit),
    defaults: ifAny(defaults.map((each) => [each.name, each.default])),
    by: ifAny(attributes.map((each) => [each.name, each.by])),
  };
}

export function solutionOf(
  contents: Contents,
  user: FittedUser,
  { context }: z.infer<typeof solveRequest>,
): z.infer<typeof solutionSchema> {
  const { model } = contents;
  const { fit, history } = user;
  if (context) checkContext(model.contexts, context, ["context"]);
  return {
    ...stateOf(model, { ...user, progress: progressOn(contents, user, undefined, context) }),
    importance: importanceOf(model, fit, context),
    ...reviewAnswers(model, fit, historyConstraints(model, history)),
    importanceRange: importanceRanges(model, fit, context),
    curveRange: curveRanges(model, fit),
    verified: fit.verified,
  };
}
