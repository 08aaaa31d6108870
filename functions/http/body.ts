import { bodyLimit } from "hono/body-limit";
import { createMiddleware } from "hono/factory";
import { LIMITS } from "../../lib/limits.ts";
import { Problem } from "../../lib/problem.ts";

const limitSize = bodyLimit({
  maxSize: LIMITS.bodyBytes,
  onError: () => {
    throw new Problem("too-large", `The body is over ${LIMITS.bodyBytes} bytes. Send it in parts.`);
  },
});

export const acceptBody = createMiddleware((context, next) => {
  const { req } = context;
  // Many clients label a POST with no body as JSON, or as a form. It means an empty object.
  const isEmpty = req.raw.body === null || req.header("Content-Length") === "0";
  if (
    req.method === "POST" &&
    isEmpty &&
    !/csv|tab-separated/.test(req.header("Content-Type") ?? "")
  ) {
    req.raw = new Request(req.raw, { body: "{}" });
    req.raw.headers.set("Content-Type", "application/json");
  }
  return limitSize(context, next);
});
