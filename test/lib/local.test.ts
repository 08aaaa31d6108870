import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { phones } from "../../examples/phones.ts";
import * as library from "../../lib/index.ts";

const { createModel, readCatalog, readStudy } = library;
const [a, b, c] = phones.items.map(({ id }) => id);
const model = createModel(phones.model, { items: phones.items });
const ANSWERS = [
  { id: "1", type: "choice", options: [a, b], chosen: 1 },
  { id: "2", type: "ranking", options: [c, a, b] },
  { id: "3", type: "slider-reset" },
  { id: "4", type: "slider", attribute: "price", to: 80 },
  { id: "5", type: "critique", before: a, after: c },
  { id: "6", type: "tie", options: [b, c] },
];

function answered() {
  const user = model.user("u");
  user.answer(ANSWERS);
  user.undo("2");
  return user;
}

it("exports little", () => {
  expect(Object.keys(library).sort()).toEqual([
    "Problem",
    "createModel",
    "readCatalog",
    "readStudy",
  ]);
});

it("goes on from a saved log, which still knows its retries and undos", () => {
  const user = answered();
  const loaded = model.user("u", JSON.parse(JSON.stringify(user.log())));
  expect(loaded.log()).toStrictEqual(user.log());
  expect(loaded.answer(ANSWERS)).toMatchObject({ ...user.state(), version: 7, answers: 5 });
  expect(loaded.question()).toEqual(user.question());
  expect(() => loaded.answer({ ...ANSWERS[0], chosen: 0 })).toThrow("a different answer");
});

it("loads a log into a model whose items and attributes have changed", () => {
  const user = answered();
  const bare = createModel(phones.model).user("u", user.log());
  expect(bare.answer(ANSWERS).answers).toBe(user.state().answers);
  expect(bare.rank({ items: phones.items }).items[0].id).toBe(user.rank().items[0].id);
  const attributes = [phones.model.attributes[1], { name: "weight", type: "number" }];
  const changed = createModel({ learner: "bayesian", attributes });
  const { weights } = changed.user("u", user.log()).state();
  expect(weights.screen).toBeGreaterThan(0);
  expect(weights.weight).toBe(0);
});

it("refuses a damaged log or population, and names the place", async () => {
  const damage = (change) => {
    const log = answered().log();
    change(log);
    return () => model.user("u", log);
  };
  expect(() => model.user("u", "{}")).toThrow('log: must be an object, not "{}"');
  expect(damage((log) => log.format++)).toThrow("log.format");
  expect(damage((log) => log.entries[0].answer.chosen++)).toThrow("log.entries[0].answer");
  expect(damage((log) => delete log.entries[3].answer.positions)).toThrow("answer.positions");
  const population = await model.fitPopulation(Array(10).fill(answered().log()));
  population.fitted.mean.pop();
  expect(() => createModel(phones.model, { population })).toThrow("population.fitted: is damaged");
});

it("is not reached by changes to what it was given, or to what it gave", () => {
  const items = structuredClone(phones.items).reverse();
  const definition = structuredClone(phones.model);
  const user = createModel(definition, { items }).user("u");
  expect(items[0].id).toBe(phones.items.at(-1).id);
  const whole = { whole: true, values: { price: 100 } };
  user.answer({ type: "choice", options: [whole, { whole: true, values: {} }], chosen: 1 });
  const read = () => JSON.stringify([user.log(), user.sliders(), user.rank()]);
  const before = read();
  whole.values.price = 900;
  items[0].values.price = 1;
  definition.attributes[5].values.reverse();
  user.log().entries[0].answer.chosen = 0;
  user.sliders().matrix[0].fill(7);
  expect(read()).toBe(before);
});

it("learns from the newest 1,000 answers, and lets no skip push one out", () => {
  const user = model.user("u");
  const { weights } = user.answer(ANSWERS[1]);
  expect(weights).not.toEqual(model.user("u").state().weights);
  user.answer(Array(1000).fill({ type: "skip", options: [a, b] }));
  expect(user.state()).toMatchObject({ answers: 1001, weights });
  const ties = Array(1000).fill({ type: "tie", options: [a, b] });
  expect(user.answer(ties).weights).toEqual(model.user("u").answer(ties).weights);
});

it("goes from a file to a ranking, and reports bad rows only in a dry run", () => {
  const { attributes, items } = readCatalog(
    readFileSync("test/fixtures/catalogs/excel-europe.csv"),
  );
  const user = createModel({ attributes }, { items }).user("u");
  user.answer({ type: "choice", options: [items[0].id, items[1].id], chosen: 1 });
  expect(user.rank({ items: [items[0].id, items[1].id] }).items[0].id).toBe(items[1].id);

  const csv = "id,price\ncafé,-1\ncafé,2\nthé,3\n";
  expect(() => readCatalog(csv, { id: "id" })).toThrow("row 3");
  expect(readCatalog(csv, { id: "id", dryRun: true, missing: "-1" })).toMatchObject({
    items: [{ id: "café", missing: ["price"] }, { id: "thé" }],
    problemCounts: { error: 1 },
  });
  expect(() => readCatalog(csv, { delimeter: "tab" })).toThrow("delimeter: is not a known field");
  expect(() => readCatalog({})).toThrow("a string or a Uint8Array");
});

it("learns from a study's answers", () => {
  const csv = "respondent,task,chosen,price\nann,1,0,$7\nann,1,1,$5\n";
  const { attributes, respondents } = readStudy(csv);
  const user = createModel({ attributes }).user(respondents[0].user);
  expect(user.answer(respondents[0].answers).weights.price).toBeLessThan(0);
});
