// What a population prior is worth to a new user, and that a poor sample does no harm.
import { fitPopulation } from "../../lib/learn/population/fit.ts";
import { withPopulation } from "../../lib/learn/population/population.ts";
import { takeSample } from "../../lib/learn/population/sample.ts";
import { randomIndex, seededRandom, shuffle } from "../../lib/math/random.ts";
import type { Answer } from "../../lib/model/answers.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import { createModel, type Model } from "../../lib/model/model.ts";
import { mean, printTable, standardError } from "../report.ts";
import { createJudge } from "../simulated/judge.ts";
import { drawPopulation, POPULATIONS, type PopulationKind } from "../simulated/populations.ts";
import { firstSteps, session } from "../simulated/session.ts";
import { drawItems, makeAttributes } from "../simulated/world.ts";
import { CATALOG_SIZE, type Settings, UNSEEN } from "./settings.ts";

const SLIP_RATE = 0.1;
const EARLIER = { users: 200, few: 10, answers: 15, junk: 1000 };
const NEW_USERS = 40;
/** Populations drawn for each row, by attributes. */
const DRAWS = new Map([
  [6, 10],
  [12, 8],
  [40, 3],
]);
const COLUMNS = [
  "None, 5 answers",
  "None, 15 answers",
  "200 users",
  "10 users",
  "9 and a junk user",
  "200 and a junk user",
];

/** For each learner, a row of mean regrets on unseen items. */
async function runPopulation(
  seed: string,
  count: number,
  kind: PopulationKind,
): Promise<number[][]> {
  const random = seededRandom(seed);
  const attributes = makeAttributes(count);
  const models = (["bayesian", "max-margin"] as const).map((learner) =>
    createModel({ attributes, learner }),
  );
  const items = drawItems(attributes, CATALOG_SIZE, random);
  const catalog = Catalog.of(models[0], items);
  const drawTaste = drawPopulation(kind, attributes, random);
  const drawUser = () => ({ seed: String(random()), taste: drawTaste(), slipRate: SLIP_RATE });
  const histories = Array.from(
    { length: EARLIER.users },
    () =>
      firstSteps(session(models[0], catalog, drawUser()), EARLIER.answers)[EARLIER.answers].history,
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
  const populations = await Promise.all(
    samples.map(async (sample) => fitPopulation(models[0], await takeSample(models[0], sample))),
  );
  const newcomers = Array.from({ length: NEW_USERS }, drawUser).map((user) => {
    const unseen = Array.from({ length: UNSEEN.sets }, () =>
      drawItems(attributes, UNSEEN.size, random),
    );
    return { user, judge: createJudge(models[0], user.taste, unseen) };
  });
  const regretAfter = (model: Model, answers: number): number =>
    mean(
      newcomers.map(({ user, judge }) =>
        judge(firstSteps(session(model, catalog, user), answers)[answers].fit),
      ),
    );
  return models.map((model) => [
    regretAfter(model, 5),
    regretAfter(model, 15),
    ...populations.map((population) => regretAfter(withPopulation(model, population), 5)),
  ]);
}

export async function reportPriors({ seed, effort }: Settings): Promise<void> {
  const tables: string[][][] = [[], []];
  for (const [count, draws] of DRAWS) {
    for (const kind of POPULATIONS) {
      const results: number[][][] = [];
      while (results.length < Math.max(2, effort * draws)) {
        results.push(
          await runPopulation(`${seed}/priors/${count}/${kind}/${results.length}`, count, kind),
        );
      }
      tables.forEach((rows, learner) => {
        const columns = COLUMNS.map((_, column) =>
          results.map((result) => result[learner][column]),
        );
        rows.push([
          `${count}, ${kind}`,
          ...columns.map((each) => `${mean(each).toFixed(3)} ± ${standardError(each).toFixed(3)}`),
        ]);
      });
    }
  }
  ["Bayesian", "Max-margin"].forEach((learner, index) => {
    printTable(
      `${learner}: regret on unseen items by prior, after 5 answers unless stated`,
      ["Attributes, tastes", ...COLUMNS],
      tables[index],
    );
  });
}
