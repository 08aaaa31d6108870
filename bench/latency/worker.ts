// The app, beside the platform's floor: bare Hono routes that do the least that D1 allows.
import { Hono } from "hono";
import { app } from "../../functions/app.ts";
import type { Bindings } from "../../functions/http/env.ts";

const bare = new Hono<{ Bindings: Bindings }>();

bare.get("/bare/read", async (context) =>
  context.json(
    await context.env.DB.prepare("select * from projects where id > ? limit 1").bind("").first(),
  ),
);

/** Like an answer: one batch that writes and reads, and one write after the reply. */
bare.post("/bare/write", async (context) => {
  const { DB } = context.env;
  const id = crypto.randomUUID();
  const [, read] = await DB.batch([
    DB.prepare("insert into projects values (?, ?, 0)").bind(id, await context.req.text()),
    DB.prepare("select * from projects where id = ?").bind(id),
  ]);
  context.executionCtx.waitUntil(
    DB.prepare("update projects set created_at = 1 where id = ?").bind(id).run(),
  );
  return context.json(read.results);
});

export default {
  fetch: (request, env, context) =>
    (request.url.includes("/bare/") ? bare : app).fetch(request, env, context),
} satisfies ExportedHandler<Bindings>;
