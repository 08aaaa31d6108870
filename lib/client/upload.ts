// Items that are too many for one request.
import type { RatherError, Send } from "./transport.ts";
import type { Input, Reply } from "./types.ts";

export const UPSERT = "POST /v1/models/{model}/items";

/** `LIMITS.jsonBytes`. Importing it would bring every limit into the bundle. */
const JSON_BYTES = 4 * 1024 * 1024;

/** Halves a list until each part fits. The parts before one that is refused stay stored. */
export async function upsertInParts(
  send: Send,
  input: Input<typeof UPSERT>,
  offset = 0,
): Promise<Reply<typeof UPSERT>> {
  const { body } = input;
  if (!(body?.[1] && new Blob([JSON.stringify(body)]).size > JSON_BYTES)) {
    const { reply } = await send(UPSERT, input).catch((error: RatherError) => {
      // The place of a faulty item is told in the whole list.
      const shift = (text: string): string => text.replace(/\d+/, (at) => `${Number(at) + offset}`);
      const { problem } = error;
      if (problem?.field?.startsWith("[")) {
        problem.field = shift(problem.field);
        problem.detail = error.message = shift(error.message);
      }
      throw error;
    });
    return reply;
  }
  const half = body.length >> 1;
  const first = await upsertInParts(send, { ...input, body: body.slice(0, half) }, offset);
  const last = await upsertInParts(send, { ...input, body: body.slice(half) }, offset + half);
  return { ...last, created: first.created + last.created, updated: first.updated + last.updated };
}
