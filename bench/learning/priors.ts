// What a population prior is worth to a new user, and that a poor sample does no harm.

import type { Answer } from "../../lib/answers/index.ts";
import { randomIndex, seededRandom, shuffle } from "../../lib/math/random.ts";
import { mean, printTable, standardError } from "../report.ts";
import { createJudge } from "../simulated/judge.ts";
import { drawPopulation, POPULATIONS, type PopulationKind } from "../simulated/populations.ts";
import { createShop, firstSteps, fitHistories, type Shop, session } from "../simulated/session.ts";
import { drawItems, makeAttributes } from "../simulated/world.ts";
import { CATALOG_SIZE, type Settings, UNSEEN } from "./settings.ts";

const SLIP_RATE = 0.1;
const EARLIER = { users: 200, few: 10, answers: 15, junk: 1000 };
const NEW_USERS = 40;
/** Populations drawn for each row, by attributes. */
const DRAWS = new Map([
  [6, 10],
  [12, 8],
  [40, 6],
]);
const COLUMNS = [
  "None, 5 answers",
  "None, 15 answers",
  "200 users",
  "10 users",
  "9 and a junk user",
  "200 and a junk user",
];

const TABLES = [
  "Bayesian, catalog",
  "Bayesian, unseen",
  "Max-margin, catalog",
  "Max-margin, unseen",
];

/** A row of mean regrets for each of the tables. */
async function runPopulation(
  seed: string,
  count: number,
  kind: PopulationKind,
): Promise<number[][]> {
  const random = seededRandom(seed);
  const attributes = makeAttributes(count);
  const definitions = (["bayesian", "max-margin"] as const).map((learner) => ({
    attributes,
    learner,
  }));
  const items = drawItems(attributes, CATALOG_SIZE, random);
  const shop = createShop(definitions[0], items);
  const drawTaste = drawPopulation(kind, attributes, random);
  const drawUser = () => ({ seed: String(random()), taste: drawTaste(), slipRate: SLIP_RATE });
  const histories = Array.from(
    { length: EARLIER.users },
    () => firstSteps(session(shop, drawUser()), EARLIER.answers)[EARLIER.answers].history,
  );
  const junk = Array.from({ length: EARLIER.junk }, (_, id): Answer => {
    return {
      id: String(id),
      type: "choice",
      options: shuffle(items, random).slice(0, 2),
      chosen: randomIndex(2, random),
    };
  });
  const samples = [
    histories,
    histories.slice(0, EARLIER.few),
    [junk, ...histories.slice(1, EARLIER.few)],
    [junk, ...histories],
  ];
  const populations = await Promise.all(samples.map((sample) => fitHistories(shop.model, sample)));
  const newcomers = Array.from({ length: NEW_USERS }, drawUser).map((user) => {
    const unseen = Array.from({ length: UNSEEN.sets }, () =>
      drawItems(attributes, UNSEEN.size, random),
    );
    return {
      user,
      judges: [[items], unseen].map((sets) => createJudge(user.taste, sets)),
    };
  });
  const regretsAfter = (own: Shop, answers: number): number[] => {
    const runs = newcomers.map(({ user, judges }) => {
      const step = firstSteps(session(own, user), answers)[answers];
      return judges.map((judge) => judge(step));
    });
    return [0, 1].map((measure) => mean(runs.map((run) => run[measure])));
  };
  return definitions.flatMap((definition) => {
    const columns = [
      regretsAfter(createShop(definition, items), 5),
      regretsAfter(createShop(definition, items), 15),
      ...populations.map((population) =>
        regretsAfter(createShop(definition, items, population), 5),
      ),
    ];
    return [0, 1].map((measure) => columns.map((column) => column[measure]));
  });
}

export async function reportPriors({ seed, effort }: Settings): Promise<void> {
  const tables: string[][][] = TABLES.map(() => []);
  for (const [count, draws] of DRAWS) {
    for (const kind of POPULATIONS) {
      const results: number[][][] = [];
      while (results.length < Math.max(2, effort * draws)) {
        results.push(
          await runPopulation(`${seed}/priors/${count}/${kind}/${results.length}`, count, kind),
        );
      }
      tables.forEach((rows, table) => {
        const columns = COLUMNS.map((_, column) => results.map((result) => result[table][column]));
        rows.push([
          `${count}, ${kind}`,
          ...columns.map((each) => `${mean(each).toFixed(3)} ± ${standardError(each).toFixed(3)}`),
        ]);
      });
    }
  }
  TABLES.forEach((title, index) => {
    printTable(
      `${title} regret by prior, after 5 answers unless stated`,
      ["Attributes, tastes", ...COLUMNS],
      tables[index],
    );
  });
}
