import { expect, it } from "vitest";
import { mean } from "../../bench/report.ts";
import { createJudge } from "../../bench/simulated/judge.ts";
import { drawPopulation } from "../../bench/simulated/populations.ts";
import { firstSteps, session } from "../../bench/simulated/session.ts";
import { drawItems, makeAttributes } from "../../bench/simulated/world.ts";
import { fitPopulation } from "../../lib/learn/population/fit.ts";
import { describePrior, withPopulation } from "../../lib/learn/population/population.ts";
import { SAMPLE, takeSample } from "../../lib/learn/population/sample.ts";
import { randomIndex, seededRandom, shuffle } from "../../lib/math/random.ts";
import { Catalog } from "../../lib/model/catalog.ts";
import { createModel } from "../../lib/model/model.ts";

const random = seededRandom("population test");
const attributes = makeAttributes(6);
const model = createModel({ learner: "bayesian", attributes });
const items = drawItems(attributes, 30, random);
const catalog = Catalog.of(model, items);
const drawTaste = drawPopulation("alike", attributes, random);
const drawUser = () => ({ seed: String(random()), taste: drawTaste(), slipRate: 0.1 });
const histories = Array.from(
  { length: 200 },
  () => firstSteps(session(model, catalog, drawUser()), 10)[10].history,
);
const newcomers = Array.from({ length: 80 }, drawUser);
const unseen = Array.from({ length: 10 }, () => drawItems(attributes, 20, random));
const junk = Array.from({ length: 1000 }, (_, id) => ({
  id: String(id),
  type: "choice",
  options: shuffle(items, random).slice(0, 2),
  chosen: randomIndex(2, random),
}));

async function learnFrom(sample) {
  return fitPopulation(model, await takeSample(model, sample));
}

function regretAfter(answers, population = null, base = model) {
  const own = withPopulation(base, population);
  const last = (user) => firstSteps(session(own, catalog, user), answers)[answers].fit;
  return mean(newcomers.map((user) => createJudge(own, user.taste, unseen)(last(user))));
}

it.each(["bayesian", "max-margin"])(
  "makes 5 answers worth 15 to the %s learner",
  async (learner) => {
    const base = createModel({ learner, attributes });
    expect(regretAfter(5, await learnFrom(histories), base)).toBeLessThan(
      regretAfter(15, null, base),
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
  expect(regretAfter(5, await learnFrom([junk, ...histories.slice(0, 9)]))).toBeLessThan(none);
  expect(regretAfter(5, await learnFrom([junk, ...histories]))).toBeLessThan(0.5 * none);
});

it("stays where it is when the answers hold no evidence", () => {
  const before = describePrior(model);
  const whisper = { kind: "prefer", answer: "x", difference: model.prior.weights.map(() => 1e-9) };
  const users = [...Array(3).fill([whisper]), ...Array(7).fill([])];
  const after = describePrior(withPopulation(model, fitPopulation(model, users)));
  for (const { name, type } of attributes.filter((each) => each.type !== "category")) {
    expect(after.spread[name] / before.spread[name], type).toBeCloseTo(1, 1);
    expect(Math.abs(after.mean[name] - before.mean[name]) / before.spread[name]).toBeLessThan(0.05);
  }
});

it("carries over to a model with other ranges, order and attributes", async () => {
  const population = await learnFrom(histories);
  const added = { name: "added", type: "boolean", better: "higher" };
  const changed = [added, ...attributes.slice(1), { ...attributes[0], range: [0, 5000] }];
  const before = describePrior(withPopulation(model, population));
  const after = describePrior(withPopulation(createModel({ attributes: changed }), population));
  expect(after.mean.added).toBe(1);
  for (const part of ["mean", "spread"]) {
    expect(after[part].cost0 / before[part].cost0).toBeCloseTo(1, 2);
    expect(after[part].brand5.red).toBeCloseTo(before[part].brand5.red, 2);
  }
});

it("takes a bounded sample of an endless population", async () => {
  function* endless() {
    for (;;) yield junk;
  }
  const users = await takeSample(model, endless());
  expect([users.length, users[0].length]).toEqual([SAMPLE.users, SAMPLE.answersEach]);
});
