// `npm run bench:evaluation -- [--only coverage,segments] [--seed text] [--effort 0.5] ...`
//   --studies FOLDER    each of its subfolders holds a choices.csv
//   --ratings FOLDER    holds movies.csv and ratings.csv
//   --catalogs NAMES    from tastes/catalogs.ts, which reads some from --data FOLDER
import { parseArgs } from "node:util";
import { printMachine } from "../report.ts";
import { loadCatalogs } from "../tastes/catalogs.ts";
import { reportCosts } from "./costs.ts";
import { reportRatings, reportStudies } from "./real.ts";
import { reportCoverage, reportSegments, type Settings } from "./simulated.ts";

const PARTS: Record<string, (settings: Settings) => Promise<void>> = {
  coverage: reportCoverage,
  segments: reportSegments,
  studies: reportStudies,
  ratings: reportRatings,
  costs: reportCosts,
};

const { values: flags } = parseArgs({
  options: {
    studies: { type: "string" },
    ratings: { type: "string" },
    data: { type: "string" },
    catalogs: { type: "string", default: "penguins,countries" },
    only: { type: "string", default: "coverage,segments" },
    effort: { type: "string", default: "1" },
    seed: { type: "string", default: "report" },
  },
});

const catalogs = loadCatalogs(flags.catalogs, flags.data);
printMachine();
for (const part of flags.only.split(","))
  await PARTS[part]({ ...flags, catalogs, effort: Number(flags.effort) });
