import { Problem, quote } from "../lib/problem.ts";
import { allowBrowsers, exchange } from "./http/exchange.ts";
import { handleError, replyWithProblem } from "./http/problems.ts";
import { createRouter } from "./http/routes.ts";
import { requireSetUp } from "./http/settings.ts";
import { ingest } from "./ingest.ts";
import { describeApi } from "./openapi/document.ts";
import { question } from "./question.ts";
import { rank } from "./rank.ts";
import { render } from "./render.ts";
import { databases } from "./routes/databases.ts";
import { history } from "./routes/history.ts";
import { items } from "./routes/items.ts";
import { keys } from "./routes/keys.ts";
import { layouts } from "./routes/layouts.ts";
import { models } from "./routes/models.ts";
import { population } from "./routes/population.ts";
import { projects } from "./routes/projects.ts";
import { studies } from "./routes/studies.ts";
import { tokens } from "./routes/tokens.ts";
import { usage } from "./routes/usage.ts";
import { users } from "./routes/users.ts";
import { sliders } from "./sliders.ts";
import { solve } from "./solve.ts";
import { weights } from "./weights.ts";

export const app = createRouter();

app.use(exchange, allowBrowsers, requireSetUp);
app.get("/health", (context) => context.json({ status: "ok" }));
for (const stage of [
  projects,
  databases,
  keys,
  tokens,
  usage,
  models,
  items,
  layouts,
  population,
  users,
  history,
  studies,
  ingest,
  solve,
  weights,
  question,
  rank,
  render,
  sliders,
]) {
  app.route("/", stage);
}
app.get("/openapi.json", (context) => context.json(describeApi(app)));

app.onError(handleError);
app.notFound((context) => {
  const { method, path } = context.req;
  const detail = `There is no route ${method} ${quote(path)}. GET /openapi.json lists the routes.`;
  return replyWithProblem(context, new Problem("not-found", detail));
});
