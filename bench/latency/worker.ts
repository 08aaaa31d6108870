// The app, beside the platform's floor: a bare Hono route that makes the very D1 calls that the app
// made for a request, and does nothing else.
import { Hono } from "hono";
import { app } from "../../functions/app.ts";
import type { Bindings } from "../../functions/http/env.ts";
import type { Query } from "../../lib/store/query.ts";

let recorded: Query[][] = [];
let rows = { read: 0, written: 0 };

function run(session: D1DatabaseSession, queries: Query[]): Promise<D1Result[]> {
  return session.batch(queries.map(({ sql, params }) => session.prepare(sql).bind(...params)));
}

function recording(database: D1Database): D1Database {
  recorded = [];
  rows = { read: 0, written: 0 };
  const withSession = () => {
    const session = database.withSession("first-primary");
    return {
      getBookmark: () => session.getBookmark(),
      prepare: (sql: string) => ({ bind: (...params: unknown[]) => ({ sql, params }) }),
      batch: async (queries: Query[]) => {
        recorded.push(queries);
        const results = await run(session, queries);
        for (const { meta } of results) {
          rows.read += meta.rows_read;
          rows.written += meta.rows_written;
        }
        return results;
      },
    };
  };
  return { withSession } as unknown as D1Database;
}

const bare = new Hono<{ Bindings: Bindings }>().basePath("/bare");

bare.on(["GET", "POST"], "/replay", async (context) => {
  if (context.req.method === "POST") await context.req.arrayBuffer();
  const session = context.env.DB.withSession("first-primary");
  for (const queries of recorded) {
    const call = run(session, queries);
    // The app writes its cache after the reply.
    if (queries[0].sql.includes("set cache_key")) context.executionCtx.waitUntil(call);
    else await call;
  }
  return context.json({});
});

/** Takes a user's last answer out again, so that a replay stores it as the app did. */
bare.post("/rewind/:user", async (context) => {
  const { DB } = context.env;
  const isUser = "model_uid in (select uid from models) and id = ?1";
  const statements = [
    `delete from answers where (model_uid, user_id, version) = (select model_uid, id, version from users where ${isUser})`,
    `update users set version = version - 1, answer_count = answer_count - 1, cache = null where ${isUser}`,
  ];
  await DB.batch(statements.map((sql) => DB.prepare(sql).bind(context.req.param("user"))));
  return context.json({});
});

bare.get("/rows", (context) => context.json(rows));

/** Waits out the write that follows the reply before, so that no operation pays for another. */
bare.get("/settle", async (context) =>
  context.json(await context.env.DB.prepare("select 1").first()),
);

export default {
  fetch(request, env, context) {
    if (request.url.includes("/bare/")) return bare.fetch(request, env, context);
    const isRecorded = request.headers.has("Record");
    return app.fetch(request, isRecorded ? { ...env, DB: recording(env.DB) } : env, context);
  },
} satisfies ExportedHandler<Bindings>;
