// `npm run bench [-- --seed text]`: each hot operation over HTTP, beside a bare route on the same D1.
import { parseArgs } from "node:util";
import { randomIndex, seededRandom } from "../../lib/math/random.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { startService } from "../service.ts";
import { bestIndex, drawItems, drawTaste, makeAttributes } from "../simulated/world.ts";

const { values: flags } = parseArgs({ options: { seed: { type: "string", default: "report" } } });

const SIZES = [
  { attributes: 10, items: 100, answers: 20, rounds: 400 },
  { attributes: 40, items: 100, answers: 100, rounds: 100 },
  { attributes: 100, items: 50_000, answers: 1000, rounds: 15 },
];
const ITEMS_PER_UPLOAD = 2500;

const { send, stop } = await startService("bench/latency/worker.ts");

async function measure(size: (typeof SIZES)[number]): Promise<Map<string, number[]>> {
  const random = seededRandom(`${flags.seed}/${size.attributes}`);
  const attributes = makeAttributes(size.attributes);
  const items = drawItems(attributes, size.items, random);
  const model = `/v1/models/size${size.attributes}`;
  await send("PUT", model, { attributes });
  for (let start = 0; start < items.length; start += ITEMS_PER_UPLOAD) {
    await send("POST", `${model}/items`, items.slice(start, start + ITEMS_PER_UPLOAD));
  }
  const times = new Map<string, number[]>();
  const warmUp = Math.ceil(size.rounds / 2);
  for (let round = -warmUp; round < size.rounds; round++) {
    const user = `${model}/users/user${round}`;
    const taste = drawTaste(attributes, random);
    const [answer, ...history] = Array.from({ length: size.answers }, () => {
      const first = randomIndex(items.length, random);
      const pair = [
        items[first],
        items[(first + 1 + randomIndex(items.length - 1, random)) % items.length],
      ];
      return { type: "choice", options: pair.map(({ id }) => id), chosen: bestIndex(taste, pair) };
    });
    await send("POST", `${user}/answers`, history);
    const operations: Record<string, () => Promise<unknown>> = {
      "bare write": () => send("POST", "/bare/write", answer),
      "answer and next question": () => send("POST", `${user}/answers`, answer),
      "bare read": () => send("GET", "/bare/read"),
      weights: () => send("GET", `${user}/weights`),
      "rank, top 10": () => send("POST", `${user}/rank`, { limit: 10 }),
      question: () => send("POST", `${user}/question`, {}),
    };
    for (const [name, operation] of Object.entries(operations)) {
      // Waits out the write that follows the reply before, so that no operation pays for another.
      await send("GET", "/bare/read");
      const start = performance.now();
      await operation();
      if (round >= 0) times.set(name, [...(times.get(name) ?? []), performance.now() - start]);
    }
  }
  return times;
}

try {
  const results: Map<string, number[]>[] = [];
  for (const size of SIZES) results.push(await measure(size));
  printMachine();
  printTable(
    "Milliseconds over HTTP on a warm isolate, p50 / p99, by attributes × items × answers",
    [
      "Operation",
      ...SIZES.map(({ attributes, items, answers }) => `${attributes} × ${items} × ${answers}`),
    ],
    [...results[0].keys()].map((name) => [
      name,
      ...results.map((times) =>
        [0.5, 0.99].map((share) => quantile(times.get(name) ?? [], share).toFixed(1)).join(" / "),
      ),
    ]),
  );
} finally {
  await stop();
}
