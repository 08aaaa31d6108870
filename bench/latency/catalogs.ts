// `npm run bench:catalog`: what a large catalog costs to change, to follow from another isolate, and to load.
import { setTimeout } from "node:timers/promises";
import { drawValues, numbers, times, uploadItems } from "../memory/inputs.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { startService } from "../service.ts";

const SHAPES = [
  { items: 100_000, attributes: 10, decimals: 15 },
  { items: 50_000, attributes: 100, decimals: 1 },
];
const RUNS = 15;
const COLD_RUNS = 5;
/** For workerd's log line to cross its pipe. */
const PIPE_MILLISECONDS = 20;

type Cost = { milliseconds: number; trips: number; rowsRead: number; rowsWritten: number };

let logged = { trips: 0, rowsRead: 0, rowsWritten: 0 };
const service = await startService(undefined, {
  onLog: (line) => {
    if (line.startsWith("{")) logged = JSON.parse(line).d1;
  },
});

async function cost(request: () => Promise<unknown>): Promise<Cost> {
  const start = performance.now();
  await request();
  const milliseconds = performance.now() - start;
  await setTimeout(PIPE_MILLISECONDS);
  return { milliseconds, ...logged };
}

const rows: (string | number)[][] = [];
try {
  for (const shape of SHAPES) {
    const path = `/v1/models/${shape.attributes}`;
    const attributes = numbers(shape.attributes);
    const draw = (index: number) => ({
      id: `i${index}`,
      values: drawValues(attributes, shape.decimals),
    });
    const items = times(shape.items, draw);
    const costs = new Map<string, Cost[]>();
    const note = async (name: string, request: () => Promise<unknown>): Promise<void> => {
      costs.set(name, [...(costs.get(name) ?? []), await cost(request)]);
    };
    const rank = (isolate: Record<string, string>) => () =>
      service.send("POST", `${path}/users/u/rank`, { limit: 10 }, isolate);
    await service.send("PUT", path, { attributes });
    await note("Uploading it (the last request's counts)", () =>
      uploadItems(service.send, path, items),
    );
    const answers = times(10, (index) => ({
      type: "choice",
      options: [`i${index}`, "i99"],
      chosen: 0,
    }));
    await service.send("POST", `${path}/users/u/answers`, answers);
    const [reader, ...others] = await service.startCopies(1 + COLD_RUNS);
    for (const isolate of others) {
      // Starts the isolate, so that only the catalog is cold.
      await service.send("GET", "/health", undefined, isolate);
      await note("Rank, cold", rank(isolate));
    }
    for (const isolate of [reader, {}]) for (let run = 0; run < RUNS; run++) await rank(isolate)();
    for (let run = 0; run < RUNS; run++) {
      const item = draw(1000 * run);
      await note("Rank, warm", rank(reader));
      await note("Upsert of one item", () => service.send("POST", `${path}/items`, [item]));
      await note("Next rank, on the same isolate", rank({}));
      await note("Next rank, on another isolate", rank(reader));
      await note("The same upsert again", () => service.send("POST", `${path}/items`, [item]));
    }
    const median = (all: Cost[] = []) =>
      quantile(
        all.map(({ milliseconds }) => milliseconds),
        0.5,
      );
    for (const [name, all] of costs) {
      const most = (["trips", "rowsRead", "rowsWritten"] as const).map((kind) =>
        Math.max(...all.map((each) => each[kind])),
      );
      const ratio = median(all) / median(costs.get("Rank, warm"));
      rows.push([
        `${shape.items} × ${shape.attributes}`,
        name,
        median(all).toFixed(1),
        ratio.toFixed(1),
        ...most,
      ]);
    }
  }
} finally {
  await service.stop();
}
printMachine();
printTable(
  "Median times, and the highest counts",
  ["Catalog", "Request", "ms", "× warm rank", "Round trips", "Rows read", "Rows written"],
  rows,
);
