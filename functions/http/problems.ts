// Every failure leaves as an RFC 9457 problem.

import { z } from "@hono/zod-openapi";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { findingsSchema } from "../../lib/files/index.ts";
import { sizeSchema } from "../../lib/layout/definition.ts";
import { Problem, type ProblemKind } from "../../lib/problem.ts";
import type { AppContext } from "./env.ts";
import { logFailure } from "./logs.ts";

export const PROBLEM_TYPE = "application/problem+json";

export const problemSchema = z
  .object({
    type: z.literal("about:blank"),
    title: z.string(),
    status: z.int(),
    detail: z.string().describe("The cause, and how to mend it."),
    field: z.string().optional().describe("Where the cause is, such as `options[0].values.price`."),
    retryAfter: z.int().optional().describe("With a 429 or a 503: the seconds to wait."),
    dailyAllowance: z
      .boolean()
      .optional()
      .describe("With a 429: it is the day's allowance that is spent."),
    erased: z.boolean().optional().describe("With a 401: the token's user has been erased."),
    ...findingsSchema.partial().shape,
    wouldFit: sizeSchema.optional().describe("When no rendering fits: a screen that would do."),
  })
  .meta({ id: "Problem" });

const STATUSES: Record<ProblemKind, [ContentfulStatusCode, string]> = {
  malformed: [400, "Bad Request"],
  unauthorized: [401, "Unauthorized"],
  capped: [402, "Payment Required"],
  forbidden: [403, "Forbidden"],
  "not-found": [404, "Not Found"],
  conflict: [409, "Conflict"],
  "too-large": [413, "Content Too Large"],
  "unsupported-media-type": [415, "Unsupported Media Type"],
  invalid: [422, "Unprocessable Content"],
  "rate-limited": [429, "Too Many Requests"],
  internal: [500, "Internal Server Error"],
  unavailable: [503, "Service Unavailable"],
  "out-of-space": [507, "Insufficient Storage"],
  "not-configured": [503, "Service Unavailable"],
};

export function replyWithProblem(
  context: AppContext,
  { kind, message, field, facts }: Problem,
): Response {
  const [status, title] = STATUSES[kind];
  if (kind === "unauthorized") context.header("WWW-Authenticate", "Bearer");
  if (kind === "rate-limited" || kind === "unavailable")
    context.header("Retry-After", String(facts.retryAfter ?? 1));
  const body = { type: "about:blank", title, status, detail: message, field, ...facts };
  return context.json(body, status, { "Content-Type": PROBLEM_TYPE });
}

export function handleError(error: Error, context: AppContext): Response {
  // Drizzle wraps the errors of single queries.
  const problem = [error, error.cause].find((each) => each instanceof Problem);
  if (!problem || problem.cause) logFailure(error, context.var.requestId);
  const detail = "The request failed on our side. It is safe to send it again.";
  return replyWithProblem(context, problem ?? new Problem("internal", detail));
}
