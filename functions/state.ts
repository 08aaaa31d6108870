// What every stage under a user shares: their fit, and the state that reports it.
import { z } from "@hono/zod-openapi";
import { DONE_REASONS, progressOf } from "../lib/ask/progress.ts";
import { historyConstraints } from "../lib/learn/solve.ts";
import { fitUser } from "../lib/learn/user.ts";
import type { Constraint } from "../lib/model/constraints.ts";
import { weightsSchema } from "../lib/model/definition.ts";
import { valuesSchema } from "../lib/model/values.ts";
import { describeScoring, describeWeights, thresholdOf } from "../lib/model/weights.ts";
import { confidenceOf } from "../lib/rank/confidence.ts";
import type { Scope } from "../lib/store/scope.ts";
import { cacheSolved, type Snapshot } from "../lib/store/snapshot.ts";
import type { Solved } from "../lib/store/solved.ts";
import type { AppContext } from "./http/env.ts";
import { logFailure } from "./http/logs.ts";
import { loadSubject } from "./subject.ts";

export const progressSchema = z.object({
  confidence: z
    .number()
    .describe("The expected share of the attainable gain that the top item captures."),
  done: z.boolean().describe("Advice to stop asking."),
  doneBecause: z.enum(DONE_REASONS).optional(),
});

export const importanceSchema = z
  .record(z.string(), z.number())
  .describe("Each attribute's share of what matters.");

export const thresholdSchema = z
  .number()
  .optional()
  .describe("The score below which the user would pick nothing.");

export const stateSchema = progressSchema
  .extend({
    version: z.int().describe("Raised by every answer and every undo."),
    answers: z.int().describe("How many answers stand."),
    weights: weightsSchema,
    importance: importanceSchema,
    threshold: thresholdSchema,
    defaults: valuesSchema.optional().describe("The attributes' defaults, other than 0 and false."),
    by: z
      .record(z.string(), z.string())
      .optional()
      .describe("The context that each attribute varies by."),
  })
  .meta({ id: "State" });

export interface SolvedUser extends Snapshot, Solved {
  readonly scope: Scope;
  /** Those of the snapshot's history. */
  readonly constraints: readonly Constraint[];
}

export async function solveAfresh(scope: Scope, snapshot: Snapshot): Promise<SolvedUser> {
  const { model, history } = snapshot;
  const constraints = historyConstraints(model, history);
  const fit = fitUser(model, history, constraints);
  const { constituents } = await loadSubject(scope);
  const progress = progressOf(model, history, confidenceOf(model, constituents, fit));
  return { ...snapshot, fit, progress, scope, constraints };
}

/** Takes what is cached, or solves and caches after the reply. Losing that write costs only a solve. */
export async function solveUser(
  context: AppContext,
  scope: Scope,
  snapshot: Snapshot,
): Promise<SolvedUser> {
  const { model, history, solved } = snapshot;
  if (solved)
    return { ...snapshot, ...solved, scope, constraints: historyConstraints(model, history) };
  const user = await solveAfresh(scope, snapshot);
  const caching = cacheSolved(scope, snapshot, { fit: user.fit, progress: user.progress });
  context.executionCtx.waitUntil(
    caching.catch((error) => logFailure(error, context.var.requestId)),
  );
  return user;
}

export function presentState({
  model,
  version,
  answerCount,
  fit,
  progress,
}: SolvedUser): z.infer<typeof stateSchema> {
  return {
    version,
    answers: answerCount,
    ...progress,
    ...describeWeights(model, fit.weights),
    threshold: thresholdOf(model, fit),
    ...describeScoring(model),
  };
}
