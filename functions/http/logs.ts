// One line of JSON for each request and each failure. A line never holds a key, a token, a body or
// an id that a customer chose.
import { routePath } from "hono/route";
import type { AppContext } from "./env.ts";

export function logRequest(context: AppContext, milliseconds: number): void {
  const { requestId, project, cluster } = context.var;
  const { trips, rowsRead, rowsWritten } = cluster.cost;
  const line = {
    level: "info",
    requestId,
    project,
    method: context.req.method,
    route: routePath(context, -1),
    status: context.res.status,
    milliseconds: Math.round(milliseconds),
    d1: { trips, rowsRead, rowsWritten },
  };
  console.log(JSON.stringify(line));
}

/** Drizzle puts a query's bound values, which are users' data, into the error that it wraps around D1's. */
export function logFailure(error: unknown, requestId?: string): void {
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const stack = cause instanceof Error ? cause.stack : undefined;
  console.error(JSON.stringify({ level: "error", requestId, error: String(cause), stack }));
}
