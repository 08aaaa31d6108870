// How large a body may be, and the one case in which a request waits: a large upload, for another.
import { bodyLimit } from "hono/body-limit";
import { LIMITS, MEGABYTE } from "../../lib/limits.ts";
import { Problem } from "../../lib/problem.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { lock, unlock } from "../../lib/store/locks.ts";
import type { AppContext } from "./env.ts";

/** What a body takes once it is parsed, against its bytes, in the worst shape. */
const PARSED_SIZE = 16;
/** To parse and check a body. */
const STEPS_PER_BYTE = 60;
const SMALL_UPLOAD = MEGABYTE / 4;
/** How long an upload keeps others waiting: while its body arrives, and then while it is stored. */
const TURN_SECONDS = { arriving: 1, storing: 30 };

function hasType({ req }: AppContext, type: RegExp): boolean {
  return type.test((req.header("Content-Type") ?? "").split(";")[0].trim());
}

export function isFile(context: AppContext): boolean {
  return hasType(context, /^text\/(csv|tab-separated-values)$/i);
}

/** Gives the body's size. Hono keeps the bytes of one that does not state it. */
async function limitBody(context: AppContext): Promise<number> {
  const { req } = context;
  if (req.raw.body === null) return 0;
  const most = isFile(context) ? LIMITS.bodyBytes : LIMITS.jsonBytes;
  const maxSize = context.var.isDevice ? LIMITS.tokenBodyBytes : most;
  const onError = (): never => {
    throw new Problem("too-large", `The body is over ${maxSize} bytes. Send it in parts.`);
  };
  await bodyLimit({ maxSize, onError })(context, async () => {});
  return Number(req.header("Content-Length") ?? (await req.arrayBuffer()).byteLength);
}

/** Large uploads take turns, since two would not fit in memory. A slow one gives up its turn. */
export async function withBody<T>(
  context: AppContext,
  isUpload: true | undefined,
  run: () => Promise<T>,
) {
  const bytes = await limitBody(context);
  if (!isUpload) context.var.meter.charge(STEPS_PER_BYTE * bytes);
  try {
    if (isUpload && bytes > SMALL_UPLOAD) {
      await lock("upload", context, TURN_SECONDS.arriving);
      await context.req.arrayBuffer();
      await lock("upload", context, TURN_SECONDS.storing);
    }
    makeRoom(PARSED_SIZE * bytes);
    return await run();
  } finally {
    unlock("upload", context);
    // What follows may take the catalog, which may not fit in memory beside the body.
    context.req.bodyCache = {};
  }
}

function malformed({ message }: Error): never {
  throw new Problem("malformed", `The body cannot be read as JSON: ${message}`);
}

/** Nothing, for a file or a route that takes no body. */
export async function readJson(
  context: AppContext,
  { body, takesFile }: { body?: unknown; takesFile?: true },
  check: (json: unknown) => unknown,
): Promise<unknown> {
  if (takesFile ? isFile(context) : !body) return undefined;
  const text = await context.req.text().catch(malformed);
  const isEmpty = text === "" && !Number(context.req.header("Content-Length"));
  // Many clients label a POST with no body as JSON, or as a form. It means an empty object.
  if (body && isEmpty && context.req.method === "POST") return check({});
  if (!body || !hasType(context, /^application\/([\w.-]+\+)?json$/i)) {
    const types = [body && "application/json", takesFile && "text/csv"].filter(Boolean);
    const detail = `Send the body with the header ${types.map((type) => `"Content-Type: ${type}"`).join(" or ")}.`;
    throw new Problem("unsupported-media-type", detail);
  }
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    malformed(error as Error);
  }
  return check(json);
}
