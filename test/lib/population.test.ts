import { expect, it } from "vitest";
import { mean } from "../../bench/report.ts";
import { createJudge } from "../../bench/simulated/judge.ts";
import { drawPopulation } from "../../bench/simulated/populations.ts";
import { createShop, firstSteps, fitHistories, session } from "../../bench/simulated/session.ts";
import { drawItems, makeAttributes } from "../../bench/simulated/world.ts";
import { historyConstraints } from "../../lib/learn/constraints.ts";
import { withPopulation } from "../../lib/learn/population/population.ts";
import { fitSample } from "../../lib/learn/population/refit.ts";
import { SAMPLE, takeSample } from "../../lib/learn/population/sample.ts";
import { randomIndex, seededRandom, shuffle } from "../../lib/math/random.ts";
import { createModel } from "../../lib/model/model.ts";
import { priorOf } from "../../lib/stages/population.ts";

const random = seededRandom("population test");
const attributes = makeAttributes(6);
const items = drawItems(attributes, 30, random);
const shop = createShop({ learner: "bayesian", attributes }, items);
const { model } = shop;
const drawTaste = drawPopulation("alike", attributes, random);
const drawUser = () => ({ seed: String(random()), taste: drawTaste(), slipRate: 0.1 });
const histories = Array.from(
  { length: 200 },
  () => firstSteps(session(shop, drawUser()), 10)[10].history,
);
const newcomers = Array.from({ length: 80 }, drawUser);
const unseen = Array.from({ length: 10 }, () => drawItems(attributes, 20, random));
const junk = Array.from({ length: 1000 }, (_, id) => ({
  id: String(id),
  type: "choice",
  options: shuffle(items, random).slice(0, 2),
  chosen: randomIndex(2, random),
}));

const learnFrom = (sample) => fitHistories(model, sample);

function regretAfter(answers, population = null, learner = "bayesian") {
  const own = createShop({ learner, attributes }, items, population);
  const last = (user) => firstSteps(session(own, user), answers)[answers];
  return mean(newcomers.map((user) => createJudge(user.taste, unseen)(last(user))));
}

it.each(["bayesian", "max-margin"])(
  "makes 5 answers worth 15 to the %s learner",
  async (learner) => {
    expect(regretAfter(5, await learnFrom(histories), learner)).toBeLessThan(
      regretAfter(15, null, learner),
    );
  },
);

it("is the model's own with five users, or with one who sends junk", async () => {
  for (const sample of [histories.slice(0, 5), [junk]]) {
    expect(withPopulation(model, await learnFrom(sample)).prior).toEqual(model.prior);
  }
});

it("is not spoiled by junk among few users or many", async () => {
  const none = regretAfter(5);
  expect(regretAfter(5, await learnFrom([junk, ...histories.slice(0, 9)]))).toBeLessThanOrEqual(
    none,
  );
  expect(regretAfter(5, await learnFrom([junk, ...histories]))).toBeLessThan(0.5 * none);
});

it("is not served where it predicts new users worse than the model's own prior", async () => {
  // Every fourth user is held out, and these answer the opposite of the rest.
  const contrary = histories.map((history, index) =>
    index % 4 === 0 ? history.map((answer) => ({ ...answer, chosen: 1 - answer.chosen })) : history,
  );
  expect(
    withPopulation(
      model,
      fitSample(
        model,
        contrary.map((history) => historyConstraints(model, history)),
      ).population,
    ),
  ).toBe(model);
});

it("is ignored if what was stored is not finite", async () => {
  const population = await learnFrom(histories.slice(0, 40));
  expect(withPopulation(model, population)).not.toBe(model);
  const broken = { ...population, mean: population.mean.with(0, Number.NaN) };
  expect(withPopulation(model, JSON.parse(JSON.stringify(broken)))).toBe(model);
});

it("carries over to a model with other ranges, order and attributes", async () => {
  const population = await learnFrom(histories);
  const added = { name: "added", type: "boolean", better: "higher" };
  const changed = [added, ...attributes.slice(1), { ...attributes[0], range: [0, 5000] }];
  const before = priorOf(withPopulation(model, population));
  const after = priorOf(
    withPopulation(createModel({ attributes: changed }, model.scales), population),
  );
  expect(after.mean.added).toBe(1);
  for (const part of ["mean", "spread"]) {
    expect(after[part].cost0 / before[part].cost0).toBeCloseTo(1, 2);
    expect(after[part].brand5.red).toBeCloseTo(before[part].brand5.red, 2);
  }
});

it("takes a bounded sample of an endless population", async () => {
  function* endless() {
    for (;;) yield { answers: junk, place: 0 };
  }
  const { histories: users, isWhole } = await takeSample(model, endless);
  expect([isWhole, users[0].length]).toEqual([false, SAMPLE.answersEach]);
});
