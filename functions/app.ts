import { Problem, quote } from "../lib/problem.ts";
import { requireSetUp } from "./http/access.ts";
import { handleError, replyWithProblem } from "./http/problems.ts";
import { createRouter } from "./http/routes.ts";
import { ingest } from "./ingest.ts";
import { items } from "./items.ts";
import { layouts } from "./layouts.ts";
import { models } from "./models.ts";
import { population } from "./population.ts";
import { projects } from "./projects.ts";
import { question } from "./question.ts";
import { rank } from "./rank.ts";
import { render } from "./render.ts";
import { sliders } from "./sliders.ts";
import { solve } from "./solve.ts";
import { users } from "./users.ts";
import { weights } from "./weights.ts";

export const app = createRouter();

app.use(requireSetUp);
app.get("/health", (context) => context.json({ status: "ok" }));
for (const stage of [
  projects,
  models,
  items,
  layouts,
  population,
  users,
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

for (const scheme of ["adminKey", "projectKey"]) {
  app.openAPIRegistry.registerComponent("securitySchemes", scheme, {
    type: "http",
    scheme: "bearer",
  });
}
app.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "Rather", version: "1" } });

app.onError(handleError);
app.notFound((context) => {
  const { method, path } = context.req;
  const detail = `There is no route ${method} ${quote(path)}. GET /openapi.json lists the routes.`;
  return replyWithProblem(context, new Problem("not-found", detail));
});
