// How large a body may be, and the one case in which a request waits: a large upload, for another.
import { bodyLimit } from "hono/body-limit";
import { createMiddleware } from "hono/factory";
import { LIMITS, MEGABYTE } from "../../lib/limits.ts";
import { Problem } from "../../lib/problem.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { lock, unlock } from "../../lib/store/locks.ts";
import type { AppContext, Env } from "./env.ts";

/** What a body takes once it is parsed, against its bytes, in the worst shape. */
const PARSED_SIZE = 16;
/** To parse and check a body. */
const STEPS_PER_BYTE = 60;
const SMALL_UPLOAD = MEGABYTE / 4;
/** How long an upload keeps others waiting: while its body arrives, and then while it is stored. */
const TURN_SECONDS = { arriving: 1, storing: 30 };

export function isFile(context: AppContext): boolean {
  return /^\s*text\/(csv|tab-separated-values)\s*(;|$)/i.test(
    context.req.header("Content-Type") ?? "",
  );
}

/** Hono keeps the bytes for whoever parses them. */
async function bodySize({ req }: AppContext): Promise<number> {
  return Number(req.header("Content-Length") ?? (await req.arrayBuffer()).byteLength);
}

export const limitBody = createMiddleware<Env>((context, next) => {
  const { req } = context;
  if (req.raw.body === null || req.header("Content-Length") === "0") {
    // Many clients label a POST with no body as JSON, or as a form. It means an empty object.
    if (req.method === "POST" && !isFile(context)) {
      req.raw = new Request(req.raw, { body: "{}" });
      req.raw.headers.set("Content-Type", "application/json");
    }
    return next();
  }
  const most = isFile(context) ? LIMITS.bodyBytes : LIMITS.jsonBytes;
  const maxSize = context.var.isDevice ? LIMITS.tokenBodyBytes : most;
  const onError = (): never => {
    throw new Problem("too-large", `The body is over ${maxSize} bytes. Send it in parts.`);
  };
  return bodyLimit({ maxSize, onError })(context, async () => {
    const bytes = await bodySize(context);
    makeRoom(PARSED_SIZE * bytes);
    // A key's uploads take turns instead.
    if (context.var.user) context.var.meter.charge(STEPS_PER_BYTE * bytes);
    await next();
  });
});

/** Large uploads take turns, since two would not fit in memory. A slow one gives up its turn. */
export const takeTurns = createMiddleware<Env>(async (context, next) => {
  if (!context.req.raw.body || (await bodySize(context)) <= SMALL_UPLOAD) return next();
  try {
    await lock("upload", context, TURN_SECONDS.arriving);
    const { byteLength } = await context.req.arrayBuffer();
    await lock("upload", context, TURN_SECONDS.storing);
    makeRoom(PARSED_SIZE * byteLength);
    await next();
  } finally {
    unlock("upload", context);
  }
});
