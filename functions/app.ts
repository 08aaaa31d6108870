import { Problem, quote } from "../lib/problem.ts";
import { history } from "./history.ts";
import { allowBrowsers, exchange } from "./http/exchange.ts";
import { handleError, replyWithProblem } from "./http/problems.ts";
import { createRouter } from "./http/routes.ts";
import { requireSetUp } from "./http/settings.ts";
import { ingest } from "./ingest.ts";
import { items } from "./items.ts";
import { keys } from "./keys.ts";
import { layouts } from "./layouts.ts";
import { models } from "./models.ts";
import { describeApi } from "./openapi/document.ts";
import { population } from "./population.ts";
import { projects } from "./projects.ts";
import { question } from "./question.ts";
import { rank } from "./rank.ts";
import { render } from "./render.ts";
import { sliders } from "./sliders.ts";
import { solve } from "./solve.ts";
import { studies } from "./studies.ts";
import { tokens } from "./tokens.ts";
import { upkeep } from "./upkeep.ts";
import { usage } from "./usage.ts";
import { users } from "./users.ts";
import { weights } from "./weights.ts";

export const app = createRouter();

app.use(exchange, allowBrowsers, requireSetUp);
app.get("/health", (context) => context.json({ status: "ok" }));
for (const stage of [
  projects,
  upkeep,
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
