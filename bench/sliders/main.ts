// `npm run bench:sliders [-- --catalog FILE.csv --seed text]`: are the trade-off matrices right and
// fast, and do sticky sliders save moves?
import { parseArgs } from "node:util";
import { LIMITS } from "../../lib/limits.ts";
import { seededRandom } from "../../lib/math/random.ts";
import type { Vector } from "../../lib/math/vector.ts";
import { personalMatrix } from "../../lib/sliders/learning.ts";
import { TRADEOFF_METHODS, tradeoffMatrix } from "../../lib/sliders/tradeoffs.ts";
import { mean, printMachine, printTable, quantile, standardError } from "../report.ts";
import { drawColumns, FAMILIES } from "./cases.ts";
import { readColumns } from "./catalog.ts";
import { largestGap, literalFigure2, sampledFigure2 } from "./reference.ts";
import { CLOSE_ENOUGH, drawMarket, drawTargets, MOST_MOVES, movesNeeded } from "./shoppers.ts";

const { values: flags } = parseArgs({
  options: { catalog: { type: "string" }, seed: { type: "string", default: "report" } },
});

const TIMED_CASES = 7;
/** One call at 9 items is too short for the clock. */
const CALLS_PER_TIMING = 500;
const ALLOWED_ERROR = 0.05;
/** A reference run shuffles every item, so the larger sizes get fewer cases and orders. */
const ERROR_RUNS = [
  { items: 9, cases: 20, samples: 100_000 },
  { items: 10, cases: 20, samples: 100_000 },
  { items: 30, cases: 6, samples: 50_000 },
  { items: 1000, cases: 2, samples: 20_000 },
  { items: 20_000, cases: 1, samples: 10_000 },
];
const GROWTH_SIZES = [100, 1000, 10_000, LIMITS.items];
const SHOPPERS = 400;

function milliseconds(task: () => unknown, calls = 1): number {
  const start = performance.now();
  for (let call = 0; call < calls; call++) task();
  return (performance.now() - start) / calls;
}

/** The two take turns on each case, so that a busy moment slows both alike. */
function reportRatio(): void {
  const random = seededRandom(`${flags.seed}/ratio`);
  const rows = [2, 3, 4, 6, 12, 24].map((attributes) => {
    const cases = Array.from({ length: TIMED_CASES }, () =>
      drawColumns("even", attributes, 9, random),
    );
    const runs = cases.map((columns) => [
      milliseconds(() => literalFigure2(columns)),
      milliseconds(() => tradeoffMatrix("swap-distance", columns), CALLS_PER_TIMING),
    ]);
    const [literal, fast] = [0, 1].map((side) =>
      quantile(
        runs.map((run) => run[side]),
        0.5,
      ),
    );
    return [attributes, literal.toFixed(1), fast.toFixed(4), `${Math.round(literal / fast)}×`];
  });
  printTable(
    `Median milliseconds a matrix at 9 items, over ${TIMED_CASES} cases`,
    ["Attributes", "Enumeration", "swap-distance", "Ratio"],
    rows,
  );
}

/** Half of the cases have two attributes, where no other pair can average an error away. */
function reportErrors(): void {
  const random = seededRandom(`${flags.seed}/errors`);
  const rows = FAMILIES.map((family) => [
    family,
    ...ERROR_RUNS.map(({ items, cases, samples }) => {
      const gaps = Array.from({ length: cases }, (_, index) => {
        const columns = drawColumns(family, index % 2 === 0 ? 2 : 6, items, random);
        const reference = sampledFigure2(columns, samples, random);
        return largestGap(tradeoffMatrix("swap-distance", columns), reference);
      });
      const worst = Math.max(...gaps);
      if (!(worst <= ALLOWED_ERROR)) process.exitCode = 1;
      return worst.toFixed(3);
    }),
  ]);
  printTable(
    "Worst gap between swap-distance and a sampled run of Figure 2, with that run's own noise",
    ["Columns", ...ERROR_RUNS.map((run) => `${run.items} items (${run.cases} × ${run.samples})`)],
    rows,
  );
}

function reportCost(title: string, cases: readonly Vector[][]): void {
  const rows = cases.map((columns) => [
    columns[0].length,
    columns.length,
    ...TRADEOFF_METHODS.map((method) => {
      const times = [0, 1, 2].map(() => milliseconds(() => tradeoffMatrix(method, columns)));
      return quantile(times, 0.5).toFixed(2);
    }),
  ]);
  printTable(
    `Median milliseconds of three, ${title}`,
    ["Items", "Attributes", ...TRADEOFF_METHODS],
    rows,
  );
}

function reportGrowth(): void {
  const random = seededRandom(`${flags.seed}/growth`);
  reportCost(
    "on made-up columns",
    GROWTH_SIZES.map((items) => drawColumns("even", 6, items, random)),
  );
  reportCost(
    "at the most attributes",
    [8, 10, 100, Math.floor(LIMITS.catalogCells / LIMITS.factors)].map((items) =>
      drawColumns("even", LIMITS.factors, items, random),
    ),
  );
  if (flags.catalog === undefined) return;
  const columns = readColumns(flags.catalog, random);
  const sizes = [...GROWTH_SIZES.filter((items) => items < columns[0].length), columns[0].length];
  reportCost(
    "on the catalog's numeric columns",
    sizes.map((items) => columns.map((column) => column.subarray(0, items))),
  );
}

function estimate(values: readonly number[]): string {
  return `${mean(values).toFixed(1)} ± ${standardError(values).toFixed(1)}`;
}

function reportShoppers(): void {
  const settings = [
    { items: 4, attributes: 4, targets: 4 },
    { items: 4, attributes: 8, targets: 8 },
    { items: 10, attributes: 8, targets: 8 },
    { items: 10, attributes: 8, targets: 3 },
  ];
  const rows = TRADEOFF_METHODS.flatMap((method) =>
    settings.map(({ items, attributes, targets }) => {
      // Both methods, with and without learning, meet the same shoppers and items.
      const random = seededRandom(`${flags.seed}/shoppers/${items}/${attributes}/${targets}`);
      const runs = Array.from({ length: SHOPPERS }, () => {
        const tradeoffs = tradeoffMatrix(method, drawMarket(attributes, items, random));
        const wanted = drawTargets(targets, random);
        return [
          movesNeeded(wanted, () => tradeoffs),
          movesNeeded(wanted, (moves) => personalMatrix(tradeoffs, moves)),
          movesNeeded(wanted, () => tradeoffs.map((row) => row.map(() => 0))),
        ];
      });
      const capped = runs.map((run) => run.map((moves) => Math.min(moves, MOST_MOVES)));
      return [
        method,
        items,
        `${targets} of ${attributes}`,
        ...[0, 1].flatMap((side) => [
          estimate(capped.map((run) => run[side])),
          estimate(runs.map((run) => (run[side] === Infinity ? 100 : 0))),
        ]),
        estimate(capped.map(([fixed, learned]) => fixed - learned)),
        estimate(capped.map((run) => run[2])),
      ];
    }),
  );
  printTable(
    `Moves for ${SHOPPERS} simulated shoppers to come within ${CLOSE_ENOUGH} of every target, as ` +
      `mean ± standard error. One who never does counts as ${MOST_MOVES}`,
    ["Method", "Items", "Targets", "R", "R, % never", "P", "P, % never", "Saved by P", "Uncoupled"],
    rows,
  );
}

printMachine();
reportRatio();
reportErrors();
reportGrowth();
reportShoppers();
