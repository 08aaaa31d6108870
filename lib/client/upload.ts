// Items that are too many for one request.
import { RatherError, type Send } from "./transport.ts";
import type { Body, Input, Reply } from "./types.ts";

export const UPSERT = "POST /v1/models/{model}/items";

type Items = NonNullable<Body<typeof UPSERT>>;
type Upserted = Reply<typeof UPSERT>;

/** `LIMITS.jsonBytes`. Importing it would bring every limit into the bundle. */
const JSON_BYTES = 4 * 1024 * 1024;

/** Halves a list until each part fits. Gives each with its place in the whole. */
function split(items: Items, offset = 0): [part: Items, offset: number][] {
  if (!items[1] || new Blob([JSON.stringify(items)]).size <= JSON_BYTES) return [[items, offset]];
  const half = items.length >> 1;
  return [...split(items.slice(0, half), offset), ...split(items.slice(half), offset + half)];
}

/** The service refuses a repeated id, but sees one part at a time. */
function checkIds(items: Items): void {
  const places = new Map<string, number>();
  items.forEach((item, at) => {
    // The dry run names whatever is not an item.
    const id = item?.id;
    const field = `[${at}].id`;
    const detail = `${field}: "${id}" is also the id of item [${places.get(id)}]; send each id once`;
    if (id && places.has(id)) throw new RatherError(422, { status: 422, field, detail });
    places.set(id, at);
  });
}

/** Every part is checked before any is stored, so a faulty item leaves the catalog as it was. */
export async function upsert(send: Send, input: Input<typeof UPSERT>): Promise<Upserted> {
  const { body = [], query } = input;
  const parts = split(body);
  if (!parts[1]) return (await send(UPSERT, input)).reply;
  checkIds(body);

  async function sendPart([part, offset]: [Items, number], dryRun?: boolean): Promise<Upserted> {
    try {
      return (await send(UPSERT, { ...input, query: { ...query, dryRun }, body: part })).reply;
    } catch (failure) {
      const error = failure as RatherError;
      const { problem } = error;
      if (problem?.field?.startsWith("[")) {
        const inWhole = (text: string): string => text.replace(/\d+/, (at) => `${+at + offset}`);
        problem.field = inWhole(problem.field);
        problem.detail = error.message = inWhole(error.message);
      }
      if (dryRun) throw error;
      // A request with no reply may have arrived.
      const next = error.isTransient ? `the next ${part.length} may be` : "the rest are not";
      error.stored = offset;
      error.message = `The first ${offset} items are stored, and ${next}. The part that failed: ${error.message}`;
      throw error;
    }
  }

  for (const part of parts) await sendPart(part, true);
  const all = { created: 0, updated: 0, total: 0 };
  for (const part of parts) {
    const { created, updated, total } = await sendPart(part, query?.dryRun);
    all.created += created;
    all.updated += updated;
    all.total = total;
  }
  return all;
}
