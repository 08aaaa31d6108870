// `npm run bench [-- --seed text]`: each hot operation through the library and over HTTP, beside
// bare routes on the same D1.
import { parseArgs } from "node:util";
import { nextQuestions } from "../../lib/ask/question.ts";
import { compileLayout } from "../../lib/layout/layout.ts";
import { render } from "../../lib/layout/render.ts";
import { historyConstraints, solve } from "../../lib/learn/solve.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import { createModel, type Model } from "../../lib/model/model.ts";
import { confidenceOf } from "../../lib/rank/confidence.ts";
import { rank } from "../../lib/rank/rank.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { startService } from "../service.ts";
import { drawItems, makeAttributes } from "../simulated/world.ts";
import { type Choice, drawChoices, drawLayout, SIZES, type Size } from "./sizes.ts";

const { values: flags } = parseArgs({ options: { seed: { type: "string", default: "report" } } });

const ITEMS_PER_UPLOAD = 2500;
const LEARNERS = ["max-margin", "bayesian"] as const;

const { send, stop } = await startService("bench/latency/worker.ts");

async function measure(size: Size): Promise<Map<string, number[]>> {
  const random = seededRandom(`${flags.seed}/${size.attributes}`);
  const attributes = makeAttributes(size.attributes);
  const items = drawItems(attributes, size.items, random);
  const definition = drawLayout(attributes, size.controls, random);
  const path = `/v1/models/size${size.attributes}`;
  await send("PUT", path, { attributes });
  await send("PUT", `${path}/layouts/screen`, definition);
  for (let start = 0; start < items.length; start += ITEMS_PER_UPLOAD) {
    await send("POST", `${path}/items`, items.slice(start, start + ITEMS_PER_UPLOAD));
  }
  const catalog = Catalog.of(createModel({ attributes, learner: LEARNERS[0] }), items);
  const layout = compileLayout(catalog.model, definition);

  const step = (model: Model, choices: readonly Choice[]) => {
    const history = choices.map((choice, id) => ({ ...choice, id: String(id) }));
    const constraints = historyConstraints(model, history);
    const fit = solve(model, constraints);
    confidenceOf(model, [{ catalog }], fit);
    nextQuestions([{ catalog }], { ...fit, history, constraints }, random);
    return fit;
  };

  const times = new Map<string, number[]>();
  for (const learner of LEARNERS) {
    const model = createModel({ attributes, learner });
    await send("PUT", path, { attributes, learner });
    for (let round = -Math.ceil(size.rounds / 3); round < size.rounds; round++) {
      const user = `${path}/users/${learner}${round}`;
      const choices = drawChoices(attributes, items, size.answers, random);
      const [answer, ...earlier] = choices.map((each) => ({
        ...each,
        options: each.options.map(({ id }) => id),
      }));
      await send("POST", `${user}/answers`, earlier);
      const fit = step(model, choices);
      const move = {
        type: "slider",
        attribute: attributes[0].name,
        to: 80,
        items: items.slice(0, 5).map(({ id }) => id),
      };
      const operations: Record<string, () => unknown> = {
        [`Library: ${learner} step`]: () => step(model, choices),
        "Library: rank, top 10": () => rank(catalog, fit, { limit: 10 }),
        "Library: render": () => render(layout, fit.weights),
        "HTTP: bare write": () => send("POST", "/bare/write", answer),
        [`HTTP: ${learner} answer`]: () => send("POST", `${user}/answers`, answer),
        "HTTP: bare read": () => send("GET", "/bare/read"),
        "HTTP: weights": () => send("GET", `${user}/weights`),
        "HTTP: rank, top 10": () => send("POST", `${user}/rank`, { limit: 10 }),
        "HTTP: question": () => send("POST", `${user}/question`, {}),
        "HTTP: render": () => send("POST", `${user}/render`, { layout: "screen" }),
        "HTTP: trade-offs, cached": () => send("GET", `${path}/tradeoffs`),
        "HTTP: slider move, 5 items": () => send("POST", `${user}/answers`, move),
      };
      for (const [name, operation] of Object.entries(operations)) {
        // Waits out the write that follows the reply before, so that no operation pays for another.
        await send("GET", "/bare/read");
        const start = performance.now();
        await operation();
        if (round >= 0) times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
      }
    }
  }
  return times;
}

try {
  const results: Map<string, number[]>[] = [];
  for (const size of SIZES) results.push(await measure(size));
  printMachine();
  printTable(
    "Milliseconds on a warm isolate, p50 / p99, by attributes × items × answers × controls",
    [
      "Operation",
      ...SIZES.map(({ attributes, items, answers, controls }) =>
        [attributes, items, answers, controls].join(" × "),
      ),
    ],
    [...results[0].keys()]
      .sort()
      .map((name) => [
        name,
        ...results.map((times) =>
          [0.5, 0.99].map((share) => quantile(times.get(name) ?? [], share).toFixed(1)).join(" / "),
        ),
      ]),
  );
} finally {
  await stop();
}
