import { z } from "@hono/zod-openapi";
import { solutionOf, solveHistory } from "../lib/stages/state.ts";
import { withScope } from "../lib/store/scope.ts";
import { readSnapshot } from "../lib/store/users/snapshot.ts";
import { access } from "./http/access.ts";
import { briefly } from "./http/brief.ts";
import { createRouter, replies, USER, userParams } from "./http/routes.ts";
import { stateSchema } from "./state.ts";
import { loadSubject } from "./subject.ts";

const solutionSchema = stateSchema
  .extend({
    importanceRange: z
      .record(z.string(), z.array(z.number()).length(2))
      .describe("For each attribute, the low and high end of an 80% interval."),
    margin: z.number().nullable().describe("The least score by which a preferred option leads."),
    contradicted: z
      .array(z.string())
      .describe("The ids of the answers that the weights go against."),
    verified: z
      .boolean()
      .describe("False if the solver's result failed its check and an estimate stands in."),
  })
  .meta({ id: "Solution" });

export const solve = createRouter();

solve.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/solve`,
    operationId: "solve",
    request: { params: userParams },
    responses: replies("The state, solved from the log without the cache.", solutionSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const user = solveHistory(await readSnapshot(scope, "log"), await loadSubject(scope));
      return context.json(solutionOf(user), 200);
    }),
);
