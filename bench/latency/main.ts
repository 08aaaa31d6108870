// `npm run bench [-- --seed text --size usual --effort 0.3 --only "rank|weights"]`: every operation through every interface, beside
// its yardstick from the same run.
import { randomUUID } from "node:crypto";
import { parseArgs } from "node:util";
import { mean, printMachine, printTable, quantile } from "../report.ts";
import { startService } from "../service.ts";
import { measureCold, measureWarm, type Timings } from "./measure.ts";
import { OPERATIONS } from "./operations.ts";
import { measurePeaks } from "./peaks.ts";
import { measureScaling } from "./scaling.ts";
import { SIZES } from "./sizes.ts";
import { measureSolves } from "./solves.ts";
import { World } from "./world.ts";

const { values: flags } = parseArgs({
  options: {
    seed: { type: "string", default: randomUUID().slice(0, 8) },
    size: { type: "string", multiple: true },
    only: { type: "string" },
    effort: { type: "string", default: "1" },
  },
});

const operations = OPERATIONS.filter(({ name }) => new RegExp(flags.only ?? "").test(name));
const DEFAULT_ANSWERS = ["answer: max-margin, information", "answer: bayesian, information"];

const median = (times: readonly number[]): number => quantile(times, 0.5);

function figure(value: number): string {
  if (value === Infinity) return "stopped";
  return value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);
}

const spread = (times: readonly number[] = []): string =>
  [0.5, 0.99].map((share) => figure(quantile(times, share))).join(" / ");

const rows: string[][] = [];
const targets: string[][] = [];

function aim(what: string, ratio: number, goal: "at least" | "at most", bound: number): void {
  const isMet = goal === "at least" ? ratio >= bound : ratio <= bound;
  targets.push([what, `${ratio.toFixed(2)}×`, `${goal} ${bound}×`, isMet ? "yes" : "no"]);
}

function judge(name: string, warm: Map<string, Timings>, solves: Record<string, number[]>): void {
  const of = (operation: string): Timings => warm.get(operation) as Timings;
  if (name === "usual") {
    for (const operation of ["weights", "rank, top 10", ...DEFAULT_ANSWERS])
      aim(
        `${operation} over its bare route`,
        median(of(operation).http) / median(of(operation).bare),
        "at most",
        1.5,
      );
  }
  if (!name.startsWith("paper")) return;
  const ours = median(solves.Rather);
  const highs = Math.min(median(solves["HiGHS, weights"]), median(solves["HiGHS, moves"]));
  aim(`HiGHS over our solve, ${name}`, highs / ours, "at least", 1);
  aim(
    `HiGHS over a whole Bayesian step, ${name}`,
    highs / median(of(DEFAULT_ANSWERS[1]).library),
    "at least",
    1,
  );
  if (name !== "paper-100") return;
  for (const peer of Object.keys(solves).filter((each) => each.startsWith("javascript")))
    aim(`${peer} over our solve, ${name}`, median(solves[peer]) / ours, "at least", 10);
}

const service = await startService("bench/latency/worker.ts");
try {
  for (const size of SIZES.filter(({ name }) => flags.size?.includes(name) ?? true)) {
    console.error(`Measuring the ${size.name} size`);
    const world = new World(
      { ...size, rounds: Math.ceil(size.rounds * Number(flags.effort)) },
      flags.seed,
    );
    await world.install(service.send);
    const warm = new Map<string, Timings>();
    for (const operation of operations)
      warm.set(operation.name, await measureWarm(service, world, operation));
    const cold = await measureCold(service, world, operations);
    const peaks = await measurePeaks(world, operations);
    for (const operation of operations) {
      const { library, http, client, bare, cpu, rows: d1 } = warm.get(operation.name) as Timings;
      const counts = (["read", "written"] as const).map((kind) =>
        median(d1.map((each) => each[kind])),
      );
      rows.push([
        size.name,
        operation.name,
        ...[library, http, client, cold.get(operation)].map((times) => spread(times)),
        figure(mean(cpu)),
        peaks.get(operation)?.map(Math.round).join(" / ") ?? "",
        counts.join(" / "),
        `bare ${figure(median(bare))}`,
      ]);
    }
    const { Rather, ...peers } = measureSolves(world);
    const yardsticks = Object.entries(peers).map(
      ([peer, times]) => `${peer} ${figure(median(times))}`,
    );
    rows.push([
      size.name,
      "max-margin solve",
      spread(Rather),
      ...Array(6).fill(""),
      yardsticks.join("; "),
    ]);
    if (!flags.only) judge(size.name, warm, { Rather, ...peers });
  }
  for (const [what, ratio] of flags.only ? [] : await measureScaling(service, flags.seed))
    aim(what, ratio, "at most", 3);
} finally {
  await service.stop();
}
printMachine();
printTable(
  `Milliseconds, p50 / p99, with --seed ${flags.seed}`,
  [
    "Size",
    "Operation",
    "Library",
    "HTTP",
    "Client",
    "HTTP, cold",
    "CPU",
    "Peak MB, warm / cold",
    "Rows read / written",
    "Yardstick, p50",
  ],
  rows,
);
if (!flags.only) printTable("Ratios of the medians", ["Of", "Ratio", "Aim", "Met"], targets);
