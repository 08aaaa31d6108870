// The app, with a full collection wherever its memory may have peaked. V8 reports each one.
import type { Bindings } from "../../functions/http/env.ts";
import worker from "./plain-worker.ts";

/** From `--expose-gc`. */
declare function gc(): void;

const BYTES_BETWEEN_COLLECTIONS = 4_000_000;
const D1_MILLISECONDS = 2;

let allocated = 0;

/** Text and arrays come in a few large pieces, between which V8 would not collect by itself. */
function noting<Made>(made: Made, bytes: number): Made {
  allocated += bytes;
  if (allocated > BYTES_BETWEEN_COLLECTIONS) {
    allocated = 0;
    gc();
  }
  return made;
}

const { parse, stringify } = JSON;
JSON.parse = (text, reviver) => noting(parse(text, reviver), text.length);
JSON.stringify = (...given: [unknown]) => {
  const text: string | undefined = stringify(...given);
  return noting(text, text?.length ?? 0);
};
for (const kind of [Float64Array, Int32Array]) {
  const construct = (_: unknown, given: [number]): object =>
    noting(
      new kind(...given),
      typeof given[0] === "number" ? given[0] * kind.BYTES_PER_ELEMENT : 0,
    );
  Object.assign(globalThis, { [kind.name]: new Proxy(kind, { construct }) });
}

/** Local D1 replies before another request can start. A real one lets them overlap. */
function withLatency(db: D1Database): D1Database {
  const withSession = (start: string): Partial<D1DatabaseSession> => {
    const session = db.withSession(start);
    return {
      prepare: (query) => session.prepare(query),
      getBookmark: () => session.getBookmark(),
      batch: async (statements) => {
        await scheduler.wait(D1_MILLISECONDS);
        return session.batch(statements);
      },
    };
  };
  return { withSession } as D1Database;
}

export default {
  fetch: (request, env, context) =>
    worker.fetch(request, { ...env, DB: withLatency(env.DB) }, context),
} satisfies ExportedHandler<Bindings>;
