// `npm run bench:tastes -- [--only pairs,dials] [--seed text] [--effort 0.2] ...`
//   --data FOLDER       holds catalogs/{diamonds,candy}.csv and ratings/{movies,ratings}.csv
//   --catalogs NAMES    `report`, `development`, or names from catalogs.ts
//   --dials 2,3         the counts of dials
//   --library FOLDER    the checkout to measure, if not this one
//   --released FOLDER   another checkout, for `pairs` and `changes` to measure beside it
//   --python PROGRAM    one that has botorch, for `pairs` and `dials` to measure beside it
//   --learner NAME
import { join } from "node:path";
import { parseArgs } from "node:util";
import { startBotorch } from "../peers/botorch.ts";
import { printMachine } from "../report.ts";
import { loadCatalogs } from "./catalogs.ts";
import { reportChanges } from "./changes.ts";
import { reportDials } from "./dials.ts";
import { loadLibrary } from "./library.ts";
import { reportPairs } from "./pairs.ts";
import { reportFavourite, reportVotes } from "./plain.ts";
import { reportRatings } from "./ratings.ts";
import type { Settings } from "./settings.ts";
import { reportClicks, reportSwipes } from "./singles.ts";

const PARTS: Record<string, (settings: Settings) => void | Promise<void>> = {
  pairs: reportPairs,
  changes: reportChanges,
  swipes: reportSwipes,
  clicks: reportClicks,
  votes: reportVotes,
  favourite: reportFavourite,
  ratings: reportRatings,
  dials: reportDials,
};

const { values: flags } = parseArgs({
  options: {
    data: { type: "string" },
    catalogs: { type: "string", default: "report" },
    dials: { type: "string", default: "2,3,6,10" },
    library: { type: "string", default: join(import.meta.dirname, "../..") },
    released: { type: "string" },
    python: { type: "string" },
    learner: { type: "string", default: "bayesian" },
    only: { type: "string", default: Object.keys(PARTS).join() },
    effort: { type: "string", default: "1" },
    seed: { type: "string", default: "report" },
  },
});

const parts = flags.only.split(",").map((name) => {
  if (Object.hasOwn(PARTS, name)) return PARTS[name];
  throw new Error(`--only takes some of ${Object.keys(PARTS)}, and not ${name}.`);
});
const current = await loadLibrary("current", flags.library, flags.learner);
const others = flags.released ? [await loadLibrary("released", flags.released, flags.learner)] : [];
const settings: Settings = {
  seed: flags.seed,
  effort: Number(flags.effort),
  current,
  libraries: [current, ...others],
  botorch: flags.python ? startBotorch(flags.python) : undefined,
  data: flags.data,
  dials: flags.dials.split(",").map(Number),
  catalogs: () => loadCatalogs(flags.catalogs, flags.data && join(flags.data, "catalogs")),
};
printMachine();
try {
  for (const part of parts) await part(settings);
} finally {
  settings.botorch?.stop();
}
