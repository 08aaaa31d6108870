// A large body is read as memory allows, and weighed before it is parsed.
import { Buffer } from "node:buffer";
import { createMiddleware } from "hono/factory";
import { LIMITS } from "../../lib/limits.ts";
import { Problem } from "../../lib/problem.ts";
import { createJsonScale } from "../../lib/store/json-size.ts";
import type { AppContext, Env } from "./env.ts";

/** In any shape, this much JSON parses into about two megabytes at most. */
const SMALL_BYTES = 64 * 1024;
/** The bytes, and their text at two bytes a character. */
const DECODING_COPIES = 3;
const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;

function checkLength({ var: { isDevice } }: AppContext, bytes: number): void {
  const most = isDevice ? LIMITS.tokenBodyBytes : LIMITS.bodyBytes;
  if (bytes > most)
    throw new Problem("too-large", `The body is over ${most} bytes. Send it in parts.`);
}

/** Memory is claimed as the bytes come, so that a stated length alone takes none. */
async function readBytes(
  context: AppContext,
  body: ReadableStream<Uint8Array>,
): Promise<Uint8Array> {
  const { claim } = context.var.cluster;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body.values({ preventCancel: true })) {
    size += chunk.length;
    checkLength(context, size);
    await claim.reserve("text", size);
    chunks.push(chunk);
  }
  await claim.reserve("text", DECODING_COPIES * size);
  return Buffer.concat(chunks.splice(0));
}

async function readJson(context: AppContext, body: ReadableStream<Uint8Array>): Promise<unknown> {
  const { claim } = context.var.cluster;
  const text = new TextDecoder().decode(await readBytes(context, body));
  if (text.length > SMALL_BYTES) {
    await claim.reserve("body", createJsonScale()(text));
    // The parse below is the last use of the text, but a stage may make a copy of its own.
    await claim.reserve("text", text.length);
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw malformed(error as Error);
  }
}

export function malformed({ message }: Error): Problem {
  return new Problem("malformed", `The body cannot be read as JSON: ${message}`);
}

/** Hono's own reading would keep the bytes and the text until the request ends. */
async function readAhead(context: AppContext, body: ReadableStream): Promise<void> {
  const { req } = context;
  if (JSON_TYPE.test(req.header("Content-Type") ?? "")) {
    const value = await readJson(context, body);
    req.json = async () => value as never;
  } else req.raw = new Request(req.raw, { body: await readBytes(context, body) });
}

export const acceptBody = createMiddleware<Env>(async (context, next) => {
  const { req } = context;
  const { body } = req.raw;
  const stated = req.header("Transfer-Encoding") ? undefined : req.header("Content-Length");
  if (body === null || stated === "0") {
    // Many clients label a POST with no body as JSON, or as a form. It means an empty object.
    if (req.method === "POST" && !/csv|tab-separated/.test(req.header("Content-Type") ?? "")) {
      req.raw = new Request(req.raw, { body: "{}" });
      req.raw.headers.set("Content-Type", "application/json");
    }
  } else if (!(Number(stated) <= SMALL_BYTES)) {
    checkLength(context, Number(stated ?? 0));
    await readAhead(context, body);
  }
  await next();
});
