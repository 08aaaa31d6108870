// What surrounds every request: its id, its databases and bookmarks, its memory, its timing and its log.
import { cors } from "hono/cors";
import { createMiddleware } from "hono/factory";
import { type Bookmarks, Cluster } from "../../lib/store/shards/cluster.ts";
import type { Env } from "./env.ts";
import { logRequest } from "./logs.ts";

const BOOKMARK_HEADER = "Rather-Bookmark";
export const ERASURE_HEADER = "Rather-Erasure";

/** A pair that cannot be read is left out, which sends its database's reads to the primary. */
function readBookmarks(header = ""): Bookmarks {
  const pairs = header.matchAll(/(?:^|,) *(DB(?:_\d{1,3})?):([\da-f-]{1,100})(?=,|$)/g);
  return new Map(Array.from(pairs, ([, name, bookmark]) => [name, bookmark]));
}

export const exchange = createMiddleware<Env>(async (context, next) => {
  const start = performance.now();
  const requestId = crypto.randomUUID();
  const cluster = new Cluster(context.env, readBookmarks(context.req.header(BOOKMARK_HEADER)));
  context.set("requestId", requestId);
  context.set("cluster", cluster);
  try {
    await next();
  } finally {
    cluster.claim.release();
  }
  const total = performance.now() - start;
  const { headers } = context.res;
  const bookmarks = Array.from(cluster.bookmarks, (pair) => pair.join(":")).join();
  if (bookmarks) headers.set(BOOKMARK_HEADER, bookmarks);
  headers.set("X-Request-Id", requestId);
  headers.set(
    "Server-Timing",
    `d1;dur=${cluster.cost.milliseconds.toFixed(1)}, total;dur=${total.toFixed(1)}`,
  );
  if (context.env.LOG !== "failures") logRequest(context, total);
});

/** The longest that browsers keep a preflight. */
const PREFLIGHT_SECONDS = 86_400;

/** Any origin may call: a credential is a header, never a cookie, so no page can borrow one. */
const anyOrigin = cors({
  exposeHeaders: [
    BOOKMARK_HEADER,
    ERASURE_HEADER,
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
