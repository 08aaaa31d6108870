// `npm run bench:solver [-- --programs 2000 --seed text]`: is the learner right, and how fast is it?
import { parseArgs } from "node:util";
import { learnMaxMargin } from "../../lib/learn/max-margin/learner.ts";
import { randomIndex, seededRandom } from "../../lib/math/random.ts";
import { printMachine, printTable, quantile } from "../report.ts";
import { type Case, FAMILIES, type Family, makeCase } from "./cases.ts";
import { PEERS } from "./peers.ts";
import { FORMS, objectiveOf, wholeProgram } from "./reference.ts";
import { type Run, TIME_LIMIT, timed } from "./timed.ts";

const { values: flags } = parseArgs({
  options: {
    programs: { type: "string", default: "2000" },
    seed: { type: "string", default: "report" },
  },
});

/** Relative. Loose enough that no solver fails on rounding alone. */
const TOLERANCE = 1e-5;
const TIMED_CASES = 31;
const WARM_UP_CASES = 10;

/** Rather is timed from the answers to the weights. A peer is timed on a program made ready for it. */
const SOLVERS = new Map<string, (problem: Case) => Run>([
  [
    "Rather",
    (problem) =>
      timed(
        () => learnMaxMargin(problem.model, problem.constraints),
        ({ weights, verified }) => (verified ? objectiveOf(problem, weights) : Number.NaN),
      ),
  ],
]);
for (const [name, prepare] of Object.entries(PEERS)) {
  for (const form of FORMS) {
    SOLVERS.set(`${name}, ${form}`, (problem) =>
      timed(prepare(wholeProgram(problem, form)), Number),
    );
  }
}

function reportRightness(count: number): void {
  const random = seededRandom(flags.seed);
  const tallies = [...SOLVERS]
    .filter(([name]) => name !== "HiGHS, weights")
    .map(([name, solver]) => ({ name, solver, right: 0, wrong: 0, failed: 0, stopped: 0 }));
  for (let index = 0; index < count; index++) {
    const problem = makeCase({
      seed: `${flags.seed}/${index}`,
      family: FAMILIES[index % FAMILIES.length],
      factors: 1 + randomIndex(40, random),
      answers: 1 + randomIndex(400, random),
      varied: index % 2 === 0,
    });
    const optimum = PEERS.HiGHS(wholeProgram(problem, "weights"))();
    for (const tally of tallies) {
      const { objective, milliseconds } = tally.solver(problem);
      if (milliseconds === Infinity) tally.stopped++;
      else if (Number.isNaN(objective)) tally.failed++;
      else if (Math.abs(objective - optimum) <= TOLERANCE * (1 + optimum)) tally.right++;
      else tally.wrong++;
    }
  }
  printTable(
    `${count} programs of up to 40 factors and 400 answers, against HiGHS on the weights form`,
    ["Solver", "Right", "Wrong optimum", "No optimum", `Stopped at ${TIME_LIMIT / 1000} s`],
    tallies.map(({ name, right, wrong, failed, stopped }) => [name, right, wrong, failed, stopped]),
  );
  if (tallies[0].right < count) process.exitCode = 1;
}

/** The solvers take turns on each case, so that a busy moment slows them all alike. */
function medians(family: Family, answers: number): number[] {
  const times = [...SOLVERS].map((): number[] => []);
  for (let index = -WARM_UP_CASES; index < TIMED_CASES; index++) {
    const problem = makeCase({
      seed: `${flags.seed}/speed/${index}`,
      family,
      factors: 40,
      answers,
    });
    [...SOLVERS.values()].forEach((solver, column) => {
      const { milliseconds } = solver(problem);
      if (index >= 0) times[column].push(milliseconds);
    });
  }
  return times.map((each) => quantile(each, 0.5));
}

function reportSpeed(): void {
  const columns = [25, 100, 400].flatMap((answers) =>
    (["sparse", "dense"] as const).map((family) => ({
      title: `${answers} ${family}`,
      times: medians(family, answers),
    })),
  );
  const cell = (times: number[], row: number): string => {
    if (times[row] === Infinity) return "stopped";
    return `${times[row].toFixed(2)}${row > 0 ? ` (${(times[row] / times[0]).toFixed(1)}×)` : ""}`;
  };
  printTable(
    `Median milliseconds a solve at 40 factors, by answers, over ${TIMED_CASES} cases`,
    ["Solver", ...columns.map(({ title }) => title)],
    [...SOLVERS.keys()].map((name, row) => [name, ...columns.map(({ times }) => cell(times, row))]),
  );
}

printMachine();
reportRightness(Number(flags.programs));
reportSpeed();
