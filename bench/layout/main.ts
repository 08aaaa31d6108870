// `npm run bench:layout [-- --layouts 5 --large 2 --seed text] [--only questions]`
// Is rendering right, and how fast are it and the questions?
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import loadHighs from "highs";
import type { Size } from "../../lib/layout/definition.ts";
import { NothingFits, render } from "../../lib/layout/render.ts";
import { TooMuchWork } from "../../lib/layout/search/work.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { type Case, FAMILIES, type Family, makeCase, sweepScreens } from "./cases.ts";
import { integerProgram } from "./program.ts";
import { reportQuestions } from "./questions.ts";

const { values: flags } = parseArgs({
  options: {
    layouts: { type: "string", default: "5" },
    large: { type: "string", default: "2" },
    seed: { type: "string", default: "report" },
    only: { type: "string" },
  },
});

const SMALL = { nodes: 60, screensPerSide: 8, repeats: 3 };
const LARGE = { nodes: [600, 1000], screensPerSide: 4 };
/** HiGHS is also checked on every screen at this stride through a sweep. */
const CHECK_STRIDE = 21;
const HIGHS_SECONDS = 20;
/** Relative, and above HiGHS's own tolerances. */
const TOLERANCE = 1e-6;

/** Left alone, Node lets garbage pile up far past what a Worker's isolate would. */
const WORKER_HEAP = ["--max-old-space-size=64", "--max-semi-space-size=4"];

const highs = await loadHighs();

interface Run {
  readonly screen: Size;
  /** -Infinity where nothing fits, and NaN where the solver gave up. */
  readonly score: number;
  readonly milliseconds: number;
}

function timed(screen: Size, solve: () => number): Run {
  const start = performance.now();
  return { screen, score: solve(), milliseconds: performance.now() - start };
}

function runRather({ layout, weights }: Case, screen: Size): Run {
  return timed(screen, () => {
    try {
      return render(layout, weights, { screen }).score;
    } catch (error) {
      if (error instanceof NothingFits) return -Infinity;
      if (error instanceof TooMuchWork) return Number.NaN;
      throw error;
    }
  });
}

/** Rather is timed from the weights to the boxes. HiGHS is timed on a program made ready for it. */
function runHighs(problem: Case, screen: Size): Run {
  const text = integerProgram(problem, screen);
  return timed(screen, () => {
    const { Status, ObjectiveValue } = highs.solve(text, {
      mip_rel_gap: 0,
      time_limit: HIGHS_SECONDS,
    });
    if (Status === "Infeasible") return -Infinity;
    return Status === "Optimal" ? ObjectiveValue : Number.NaN;
  });
}

function slowestFirst<T extends Run>(runs: readonly T[]): T[] {
  return runs.toSorted((left, right) => right.milliseconds - left.milliseconds);
}

function medianRun(problem: Case, screen: Size): Run {
  const runs = Array.from({ length: SMALL.repeats }, () => runRather(problem, screen));
  return slowestFirst(runs)[SMALL.repeats >> 1];
}

function agree(ours: Run, theirs: Run): boolean {
  const gap = Math.abs(ours.score - theirs.score);
  return ours.score === theirs.score || gap <= TOLERANCE * (1 + Math.abs(ours.score));
}

function compare(family: Family): unknown[] {
  const checked: [ours: Run, theirs: Run][] = [];
  const hardest = Array.from({ length: Number(flags.layouts) }, (_, index) => {
    const problem = makeCase(`${flags.seed}/${index}`, family, SMALL.nodes);
    const runs = sweepScreens(problem, SMALL.screensPerSide).map((screen) =>
      medianRun(problem, screen),
    );
    const [slowest] = slowestFirst(runs);
    const sample = new Set([
      slowest,
      ...runs.filter((_, step) => (step + index) % CHECK_STRIDE === 0),
    ]);
    const pairs = [...sample].map((run): [Run, Run] => [run, runHighs(problem, run.screen)]);
    checked.push(...pairs);
    return pairs[0].map(({ milliseconds }) => milliseconds);
  });
  const finished = checked.filter(([, theirs]) => !Number.isNaN(theirs.score));
  const agreed = finished.filter(([ours, theirs]) => agree(ours, theirs));
  if (agreed.length < finished.length) process.exitCode = 1;
  const ratios = hardest.map(([ours, theirs]) => theirs / ours);
  return [
    family,
    ...[0, 1].map((solver) =>
      quantile(
        hardest.map((times) => times[solver]),
        0.5,
      ).toFixed(1),
    ),
    `${quantile(ratios, 0.5).toFixed(0)}×`,
    `${quantile(ratios, 0).toFixed(1)}×`,
    `${agreed.length} of ${finished.length}`,
    checked.length - finished.length,
  ];
}

function scale(family: Family, nodes: number): unknown[] {
  const runs = Array.from({ length: Number(flags.large) }).flatMap((_, index) => {
    const seed = `${flags.seed}/${index}`;
    const problem = makeCase(seed, family, nodes);
    const groups = problem.layout.decisions.filter(({ members }) => members.length > 1).length;
    return sweepScreens(problem, LARGE.screensPerSide).map((screen) => ({
      ...runRather(problem, screen),
      seed,
      groups,
    }));
  });
  const [{ seed, screen, milliseconds, groups }] = slowestFirst(runs);
  const script = `${import.meta.dirname}/memory.ts`;
  const megabytes = execFileSync(
    process.execPath,
    [...WORKER_HEAP, script, seed, family, nodes, screen.width, screen.height].map(String),
  );
  return [
    family,
    nodes,
    groups,
    quantile(
      runs.map((run) => run.milliseconds),
      0.5,
    ).toFixed(0),
    milliseconds.toFixed(0),
    Number(megabytes).toFixed(0),
    `${runs.filter(({ score }) => Number.isNaN(score)).length} of ${runs.length}`,
  ];
}

printMachine();
reportQuestions(flags.seed);
if (flags.only === "questions") process.exit();
for (const family of FAMILIES) {
  const problem = makeCase("warm-up", family, SMALL.nodes);
  const screens = sweepScreens(problem, SMALL.screensPerSide);
  for (const screen of screens) runRather(problem, screen);
  runHighs(problem, screens[screens.length - 1]);
}
printTable(
  `${flags.layouts} layouts of ${SMALL.nodes} nodes, each on the slowest for Rather of ${SMALL.screensPerSide ** 2} screens`,
  [
    "Family",
    "Rather, median ms",
    "HiGHS, median ms",
    "Median lead",
    "Least lead",
    "Same score",
    `HiGHS stopped at ${HIGHS_SECONDS} s`,
  ],
  FAMILIES.map(compare),
);
printTable(
  `${flags.large} large layouts, each on ${LARGE.screensPerSide ** 2} screens. Groups and memory are the slowest run's`,
  ["Family", "Nodes", "Groups", "Median ms", "Slowest ms", "Peak MB added", "Past the work bound"],
  LARGE.nodes.flatMap((nodes) => FAMILIES.map((family) => scale(family, nodes))),
);
