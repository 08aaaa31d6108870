// Regret against answers, for every learner with every strategy.
import { STRATEGY_NAMES } from "../../lib/ask/question.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { percent, printTable } from "../report.ts";
import { createJudge } from "../simulated/judge.ts";
import { createShop, firstSteps, session } from "../simulated/session.ts";
import { drawItems, drawTaste, makeAttributes } from "../simulated/world.ts";
import { crossing, type Point, toPoints, writeChart } from "./chart.ts";
import { CATALOG_SIZE, type Settings, SLIP_RATES, UNSEEN } from "./settings.ts";

const ANSWERS = 40;
/** Simulated users at 10% slips, by attributes. The other slip rates get half as many. */
const USERS = new Map([
  [6, 400],
  [12, 200],
  [40, 80],
]);
const MEASURES = ["catalog", "unseen"] as const;

const METHODS = [
  ...(["max-margin", "bayesian"] as const).flatMap((learner) =>
    STRATEGY_NAMES.map((strategy) => ({
      name: `${learner}, ${strategy}`,
      learner,
      strategy,
      size: 2,
    })),
  ),
  {
    name: "bayesian, information, 4 options",
    learner: "bayesian",
    strategy: "information",
    size: 4,
  } as const,
];
const PAPER = ["max-margin, weight-based", "max-margin, outcome-based"];
const OURS = [
  "bayesian, information",
  "max-margin, information",
  "bayesian, information, 4 options",
];

/** Every method meets the same users, catalogs and slips. Gives the points for each measure. */
function runWorld(
  { seed, effort }: Settings,
  count: number,
  slipRate: number,
  panel: string,
): Point[][] {
  const attributes = makeAttributes(count);
  const users = Math.ceil((effort * (USERS.get(count) ?? 0)) / (slipRate < 0.1 ? 2 : 1));
  const runs = MEASURES.map(() => METHODS.map((): number[][] => []));
  // The paper has no curves, which would only slow it down on these straight tastes.
  const lines = attributes.map((each) =>
    each.type === "number" ? { ...each, shape: "line" as const } : each,
  );
  const definitions = METHODS.map(({ name, learner }) =>
    PAPER.includes(name) ? { attributes: lines, learner, appeal: false } : { attributes, learner },
  );
  for (let index = 0; index < users; index++) {
    const random = seededRandom(`${seed}/curves/${count}/${index}`);
    const items = drawItems(attributes, CATALOG_SIZE, random);
    const user = {
      seed: `${seed}/${count}/${index}`,
      taste: drawTaste(attributes, random),
      slipRate,
    };
    const unseen = Array.from({ length: UNSEEN.sets }, () =>
      drawItems(attributes, UNSEEN.size, random),
    );
    const judges = [[items], unseen].map((sets) => createJudge(user.taste, sets));
    METHODS.forEach((method, row) => {
      const steps = firstSteps(session(createShop(definitions[row], items), user, method), ANSWERS);
      judges.forEach((judge, measure) => {
        runs[measure][row].push(steps.map(judge));
      });
    });
  }
  return runs.map((byMethod) =>
    byMethod.flatMap((each, row) => toPoints(panel, METHODS[row].name, each)),
  );
}

function compare(points: readonly Point[]): string[] {
  const curve = (name: string): Point[] => points.filter(({ series }) => series === name);
  const [best] = PAPER.map((name) => curve(name)[ANSWERS]).sort((left, right) => left.y - right.y);
  const ratios = OURS.map((name) => crossing(curve(name), best.y)).map((x) =>
    x === undefined ? "over 1" : (x / ANSWERS).toFixed(2),
  );
  return [
    best.panel,
    `${best.y.toFixed(3)} ± ${best.error.toFixed(3)} (${best.series.split(", ")[1]})`,
    ...ratios,
  ];
}

export async function reportCurves(settings: Settings): Promise<void> {
  const worlds = [...USERS.keys()].flatMap((count) =>
    SLIP_RATES.map((slipRate) =>
      runWorld(settings, count, slipRate, `${count} attributes, ${percent(slipRate)} slips`),
    ),
  );
  for (const [index, measure] of MEASURES.entries()) {
    printTable(
      `Share of ${ANSWERS} answers needed to match the paper's better generator: ${measure} regret`,
      ["World", `Paper's regret at ${ANSWERS}`, ...OURS],
      worlds.map((world) => compare(world[index])),
    );
    const axes = { x: "answers", y: `${measure} regret` };
    await writeChart(
      `${settings.figures}/regret-${measure}.svg`,
      axes,
      worlds.flatMap((world) => world[index]),
    );
  }
}
