// What counts as a large difference comes from the bulk of the items, or of a study's tasks.
import { describe, expect, it } from "vitest";
import { createModel, readStudy } from "../../lib/index.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { choose, drawRouteStudy, interview, LEARNERS, repeat, SHOP } from "./people.ts";

const { attributes, items } = SHOP;
const taste = ({ price, quality }) => quality / 10 - price / 800;

function logAfter(model, id, count) {
  const user = model.user(id);
  interview(user, taste, count);
  return user.log();
}

function expectClose(shares, expected, within) {
  for (const [name, share] of Object.entries(expected))
    expect(Math.abs(shares[name] - share), name).toBeLessThan(within);
}

describe.each(LEARNERS)("with the %s learner", (learner) => {
  const definition = { learner, attributes };
  const model = createModel(definition, { items });
  const log = logAfter(model, "u", 12);
  const topOf = (each) =>
    each
      .user("u", log)
      .rank({ limit: 5 })
      .items.map(({ id }) => id);

  it("one price of 49,900 moves neither a newcomer's confidence nor a user's ranking", () => {
    const odd = { id: "odd", values: { price: 49_900, quality: 5, rooms: 2 } };
    const spoiled = createModel(definition, { items: [...items, odd] });
    const [before, after] = [model, spoiled].map((each) => each.user("new").state());
    expect(after.done).toBe(false);
    expect(after.confidence).toBeCloseTo(before.confidence, 1);
    expectClose(after.importance, before.importance, 0.01);
    expect(topOf(spoiled)).toEqual(topOf(model));
    expect(spoiled.user("u", log).rank().items.at(-1).id).toBe("odd");
  });

  it("a range that is far wider than the items changes little", () => {
    const wide = attributes.with(0, { ...attributes[0], range: [0, 1e6] });
    const ranged = createModel({ learner, attributes: wide }, { items });
    const [before, after] = [model, ranged].map((each) => each.user("u", log).state());
    expectClose(after.importance, before.importance, 0.05);
    expect(topOf(model)).toContain(topOf(ranged)[0]);
  });

  it.each([
    ["0.1 + 0.2 among values of 0.3", 0.3, 0.1 + 0.2],
    ["1e-20 among zeros", 0, 1e-20],
  ])("%s is no difference, in an item, an answer or a refit", async (_, usual, odd) => {
    const withFee = ({ id, values }, fee) => ({ id, values: { ...values, fee } });
    const fees = { learner, attributes: [...attributes, { name: "fee", type: "number" }] };
    const listed = items.map((item, at) => withFee(item, at === 7 ? odd : usual));
    const charging = createModel(fees, { items: listed });
    const answerWith = (fee) => ({
      type: "choice",
      options: [fee, usual].map((each) => ({ values: withFee(items[0], each).values })),
      chosen: 0,
    });
    const logs = repeat(20, (at) => logAfter(charging, `u${at}`, 5));
    const device = charging.user("device");
    device.answer(answerWith(odd));
    const population = await charging.fitPopulation([device.log(), ...logs]);
    expect(population.isServed).toBe(true);

    const newcomer = createModel(fees, { items: listed, population }).user("new");
    const { weights, confidence, importance } = newcomer.state();
    expect(weights.price).toBeLessThan(0);
    expect(weights.quality).toBeGreaterThan(0);
    expect(confidence).toBeLessThan(0.95);
    expect(importance.fee).toBe(0);
    expectClose(newcomer.answer(answerWith(usual + 0.001)).importance, importance, 0.05);
  });

  it("a saved population that is not finite is ignored", async () => {
    const population = await model.fitPopulation(repeat(12, (at) => logAfter(model, `u${at}`, 5)));
    const stateWith = (fitted) =>
      createModel(definition, { items, population: JSON.parse(JSON.stringify({ fitted })) })
        .user("u", log)
        .state();
    const own = model.user("u", log).state();
    const { fitted } = population;
    expect(stateWith(fitted).weights).not.toEqual(own.weights);
    const mean = fitted.mean.map(() => Number.NaN);
    expect(stateWith({ ...fitted, mean, noise: Number.NaN })).toEqual(own);
  });
});

it("a study's importance is about the differences within its tasks, and not its ranges", async () => {
  const { attributes, respondents } = readStudy(drawRouteStudy(100, seededRandom("routes")));
  const model = createModel({ attributes });
  const { importance } = await model.fitPopulation(
    respondents.map(({ user: id, answers }) => {
      const user = model.user(id);
      user.answer(answers);
      return user.log();
    }),
  );
  expectClose(importance, { minutes: 0.25, cost: 0.25, headway: 0.25, changes: 0.25 }, 0.1);
});

it("a study's curve joins its few levels, and shows no sweet spot between them", async () => {
  const random = seededRandom("contracts");
  const attributes = [
    { name: "years", type: "number", range: [0, 5] },
    { name: "local", type: "boolean" },
  ];
  // One year costs next to nothing, and five a lot.
  const taste = ({ years, local }) => -0.05 * years - (years === 5 ? 2 : 0) + local / 2 + random();
  const draw = () => ({
    values: { years: [0, 1, 5][Math.floor(3 * random())], local: random() < 0.5 },
  });
  const model = createModel({ attributes });
  const logs = repeat(60, () => {
    const user = model.user("u");
    user.answer(repeat(12, () => choose(taste, repeat(3, draw))));
    return user.log();
  });
  const { curves } = await model.fitPopulation(logs);
  expect(curves.years.map(([years]) => years)).toEqual([0, 1, 5]);
});
