// `npm run bench:learning [-- FOLDER] [--only curves,priors] [--seed text] [--effort 0.2]`
// FOLDER holds real choice studies: see studies.ts.
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { printMachine } from "../report.ts";
import { reportCalibration } from "./calibration.ts";
import { reportCurves } from "./curves.ts";
import { reportInterfaces } from "./interfaces.ts";
import { reportPriors } from "./priors.ts";
import { reportStudies } from "./real.ts";
import { reportSampling } from "./sampling.ts";
import type { Settings } from "./settings.ts";

const { values: flags, positionals: folders } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string" },
    seed: { type: "string", default: "report" },
    effort: { type: "string", default: "1" },
    figures: { type: "string", default: "docs/figures" },
  },
});

const PARTS: Record<string, (settings: Settings) => void | Promise<void>> = {
  studies: async () => {
    for (const folder of folders) await reportStudies(folder);
  },
  sampling: reportSampling,
  curves: reportCurves,
  interfaces: reportInterfaces,
  priors: reportPriors,
  calibration: reportCalibration,
};

const names = flags.only?.split(",") ?? Object.keys(PARTS);
if (!names.every((name) => Object.hasOwn(PARTS, name))) {
  throw new Error(`--only takes some of ${Object.keys(PARTS).join(",")}`);
}
mkdirSync(flags.figures, { recursive: true });
printMachine();
for (const name of names) await PARTS[name]({ ...flags, effort: Number(flags.effort) });
