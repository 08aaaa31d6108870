// What surrounds every request: its id, its bookmarks, its timing and its log.

import { cors } from "hono/cors";
import { createMiddleware } from "hono/factory";
import { Cluster } from "../../lib/store/shards/cluster.ts";
import type { Env } from "./env.ts";
import { logFailure, logRequest } from "./logs.ts";
import { Meter } from "./rates.ts";

const BOOKMARK_HEADER = "Rather-Bookmark";
const COST_HEADER = "Rather-Cost";
export const ERASURE_HEADER = "Rather-Erasure";
/** Tells a device whether the crowd's scores that it holds are current. */
export const PRIOR_HEADER = "Rather-Prior";

export const exchange = createMiddleware<Env>(async (context, next) => {
  const start = performance.now();
  const requestId = crypto.randomUUID();
  const cluster = new Cluster(context.env, context.req.header(BOOKMARK_HEADER));
  context.set("requestId", requestId);
  context.set("cluster", cluster);
  const meter = new Meter(context);
  context.set("meter", meter);
  cluster.cost.onPause = () => meter.charge();
  cluster.cost.onAccept = () => meter.confirm();
  cluster.cost.defer = (write) =>
    context.executionCtx.waitUntil(write.catch((error) => logFailure(error, requestId)));
  await next();
  meter.settle(context.res.status);
  const total = performance.now() - start;
  const { headers } = context.res;
  const { bookmarks } = cluster;
  if (bookmarks) headers.set(BOOKMARK_HEADER, bookmarks);
  headers.set("X-Request-Id", requestId);
  headers.set(
    "Server-Timing",
    `d1;dur=${cluster.cost.milliseconds.toFixed(1)}, total;dur=${total.toFixed(1)}`,
  );
  if (meter.units > 1) headers.set(COST_HEADER, String(meter.units));
  if (context.env.LOG !== "failures") logRequest(context, total);
});

/** The longest that browsers keep a preflight. */
const PREFLIGHT_SECONDS = 86_400;

/** Any origin may call: a credential is a header, never a cookie, so no page can borrow one. */
const anyOrigin = cors({
  exposeHeaders: [
    BOOKMARK_HEADER,
    COST_HEADER,
    ERASURE_HEADER,
    PRIOR_HEADER,
    "ETag",
    "Link",
    "Retry-After",
    "Server-Timing",
    "X-Request-Id",
  ],
  maxAge: PREFLIGHT_SECONDS,
});

export const allowBrowsers = createMiddleware((context, next) =>
  context.req.header("Origin") === undefined ? next() : anyOrigin(context, next),
);
