// What every stage under a user shares: their fit, and the state that reports it.
import { z } from "@hono/zod-openapi";
import type { Fit } from "../lib/learn/max-margin/learner.ts";
import { historyConstraints, solve } from "../lib/learn/solve.ts";
import type { Constraint } from "../lib/model/constraints.ts";
import { weightsSchema } from "../lib/model/definition.ts";
import { describeWeights } from "../lib/model/weights.ts";
import type { Scope } from "../lib/store/scope.ts";
import { cacheFit, type Snapshot } from "../lib/store/snapshot.ts";
import type { AppContext } from "./http/env.ts";
import { logFailure } from "./http/problems.ts";

export const stateSchema = z
  .object({
    version: z.int().describe("Raised by every answer and every undo."),
    answers: z.int().describe("How many answers stand."),
    weights: weightsSchema,
    importance: z
      .record(z.string(), z.number())
      .describe("Each attribute's share of what matters."),
  })
  .meta({ id: "State" });

export interface SolvedUser extends Snapshot {
  readonly scope: Scope;
  readonly fit: Fit;
  /** Those of the snapshot's history. */
  readonly constraints: readonly Constraint[];
}

/** Takes the cached fit, or solves and caches after the reply. Losing that write costs only a solve. */
export function solveUser(context: AppContext, scope: Scope, snapshot: Snapshot): SolvedUser {
  const { model } = scope.stored;
  const constraints = historyConstraints(model, snapshot.history);
  const fit = snapshot.fit ?? solve(model, constraints);
  if (!snapshot.fit)
    context.executionCtx.waitUntil(cacheFit(scope, snapshot, fit).catch(logFailure));
  return { ...snapshot, scope, fit, constraints };
}

export function presentState({
  scope,
  version,
  answerCount,
  fit,
}: SolvedUser): z.infer<typeof stateSchema> {
  return { version, answers: answerCount, ...describeWeights(scope.stored.model, fit.weights) };
}
