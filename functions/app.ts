import { OpenAPIHono } from "@hono/zod-openapi";
import { TrieRouter } from "hono/router/trie-router";
import { Problem, quote } from "../lib/problem.ts";
import { readSizes } from "../lib/store/shards/health.ts";
import type { Env } from "./http/env.ts";
import { allowBrowsers, exchange } from "./http/exchange.ts";
import { handleError, replyWithProblem } from "./http/problems.ts";
import { requireSetUp } from "./http/settings.ts";
import { describeApi } from "./openapi/document.ts";
import { answers } from "./routes/answers.ts";
import { databases } from "./routes/databases.ts";
import { history } from "./routes/history.ts";
import { insights } from "./routes/insights.ts";
import { items } from "./routes/items.ts";
import { keys } from "./routes/keys.ts";
import { layouts } from "./routes/layouts.ts";
import { models } from "./routes/models.ts";
import { population } from "./routes/population.ts";
import { projects } from "./routes/projects.ts";
import { stages } from "./routes/stages.ts";
import { studies } from "./routes/studies.ts";
import { tokens } from "./routes/tokens.ts";
import { usage } from "./routes/usage.ts";
import { users } from "./routes/users.ts";

// The default router compiles every route at the first request, which costs a cold isolate 5 ms.
export const app = new OpenAPIHono<Env>({ router: new TrieRouter() });

app.use(exchange, allowBrowsers, requireSetUp);
app.get("/health", async (context) => {
  await readSizes(context.var.cluster);
  return context.json({ status: "ok" });
});
for (const addTo of [
  projects,
  databases,
  keys,
  tokens,
  usage,
  models,
  items,
  layouts,
  population,
  insights,
  users,
  history,
  studies,
  answers,
  stages,
].flat())
  addTo(app);
app.get("/openapi.json", (context) => context.json(describeApi(app)));

app.onError(handleError);
app.notFound((context) => {
  const { method, path } = context.req;
  const detail = `There is no route ${method} ${quote(path)}. GET /openapi.json lists the routes.`;
  return replyWithProblem(context, new Problem("not-found", detail));
});
