// What every stage under a user shares: their fit, and the state that reports it.

import { z } from "@hono/zod-openapi";
import { DONE_REASONS } from "../lib/ask/progress.ts";
import { type Fit, historyConstraints } from "../lib/learn/solve.ts";
import { fitUser } from "../lib/learn/user.ts";
import { weightsSchema } from "../lib/model/definition.ts";
import { valuesSchema } from "../lib/model/values.ts";
import { type SolvedUser, solveHistory } from "../lib/stages/state.ts";
import type { Subject } from "../lib/stages/subject.ts";
import type { Scope } from "../lib/store/scope.ts";
import {
  cacheSolved,
  type Need,
  readSnapshot,
  type Snapshot,
} from "../lib/store/users/snapshot.ts";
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

/** Takes what is cached, or solves and caches after the reply. Losing that write costs only a solve. */
export async function solveUser(
  context: AppContext,
  scope: Scope,
  snapshot: Snapshot,
  subject?: Subject,
): Promise<SolvedUser> {
  const { model, history, fit, progress } = snapshot;
  if (fit && progress)
    return { ...snapshot, fit, progress, constraints: historyConstraints(model, history) };
  const user = solveHistory(snapshot, subject ?? (await loadSubject(scope)), fit);
  cacheLater(context, scope, snapshot, user);
  return user;
}

function cacheLater(context: AppContext, ...cached: Parameters<typeof cacheSolved>): void {
  context.executionCtx.waitUntil(
    cacheSolved(...cached).catch((error) => logFailure(error, context.var.requestId)),
  );
}

export async function loadUser(context: AppContext, scope: Scope, need: Need): Promise<SolvedUser> {
  return solveUser(context, scope, await readSnapshot(scope, need));
}

export async function loadFit(context: AppContext, scope: Scope): Promise<Fit> {
  const snapshot = await readSnapshot(scope, "fit");
  const fit = snapshot.fit ?? fitUser(snapshot.model, snapshot.history);
  if (!snapshot.fit) cacheLater(context, scope, snapshot, { fit });
  return fit;
}
