// `npm run bench:constants -- [--only noise,slipRate] [--studies FOLDER] [--data FOLDER] [--effort 2]`
// Halves and doubles each tuned constant, on the data that constants may be tuned on. A star marks
// a clear change. One with no star at a high effort does not matter.
import { parseArgs } from "node:util";
import { TUNING } from "../../lib/tuning.ts";
import { mean, printMachine, printTable, standardError } from "../report.ts";
import { createProbes, type Figures, type ProbeName } from "./probes.ts";

type Constant = keyof typeof TUNING;

/** A constant that is not named here bears on pairs from a catalog. */
const PROBE_OF: Partial<Record<Constant, ProbeName>> = {
  thresholdMean: "swipes",
  readOn: "clicks",
  strongGap: "strength",
  vagueness: "films",
  labelVariance: "films",
  dialPeakMean: "dials",
  dialPeakDeviation: "dials",
  lopsidedDeviation: "dials",
  dialReach: "dials",
  dialRegretPower: "dials",
  changeEvidence: "changes",
  settledAnswers: "changes",
  checkFrom: "changes",
  checkEvery: "changes",
  fewUsers: "studies",
  slackPrice: "max-margin",
  movePrice: "max-margin",
  fittedMargin: "max-margin",
  unusualChance: "studies",
  rounds: "studies",
  startingScale: "studies",
  stretchPower: "studies",
  correlationUsers: "studies",
};

/** Doubling stops short of certainty. */
const CHANCES: readonly Constant[] = ["readOn", "straightChance"];
const MOST_CHANCE = 0.95;
const COUNTS: readonly Constant[] = ["checkEvery", "rounds", "settledAnswers"];

function scaled(constant: Constant, factor: number): number {
  const value = TUNING[constant] * factor;
  if (CHANCES.includes(constant)) return Math.min(value, MOST_CHANCE);
  return COUNTS.includes(constant) ? Math.round(value) : value;
}

const { values: flags } = parseArgs({
  options: {
    only: { type: "string" },
    data: { type: "string" },
    studies: { type: "string" },
    effort: { type: "string", default: "1" },
  },
});
const probes = createProbes({ ...flags, effort: Number(flags.effort) });
const constants = (Object.keys(TUNING) as Constant[]).filter(
  (each) => flags.only?.split(",").includes(each) ?? true,
);

/** A figure's mean, with a star where the same users differ from `tuned` by over two standard errors. */
function cell(figure: string, runs: readonly Figures[], tuned: readonly Figures[]): string {
  const values = runs.flatMap((run) => run[figure] ?? []);
  if (values.length === 0) return "-";
  const changes = runs.map((run, at) => run[figure] - tuned[at][figure]).filter(Number.isFinite);
  const isClear = Math.abs(mean(changes)) > 2 * standardError(changes);
  return `${mean(values).toFixed(3)}${isClear ? " *" : ""}`;
}

printMachine();
for (const [name, group] of Map.groupBy(constants, (each) => PROBE_OF[each] ?? "pairs")) {
  const probe = probes[name];
  if (!probe) {
    console.log(`\nLeft out, for want of --data or --studies: ${group.join(", ")}`);
    continue;
  }
  const tuned = await probe();
  const figures = [...new Set(tuned.flatMap(Object.keys))].sort();
  const cells = (runs: Figures[]): string[] => figures.map((each) => cell(each, runs, tuned));
  const rows = [["as tuned", "", ...cells(tuned)]];
  for (const constant of group) {
    const value = TUNING[constant];
    for (const other of [scaled(constant, 0.5), scaled(constant, 2)]) {
      TUNING[constant] = other;
      rows.push([
        constant,
        [value, other].map((each) => Number(each.toPrecision(3))).join(" → "),
        ...cells(await probe()),
      ]);
    }
    TUNING[constant] = value;
  }
  printTable(`Constants that bear on ${name}`, ["Constant", "Value", ...figures], rows);
}
