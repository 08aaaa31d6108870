// The library against the service: each call is made on both, and must give the same.
import { expect, it } from "vitest";
import { EXAMPLES } from "../../examples/index.ts";
import { STRATEGY_NAMES } from "../../lib/ask/question.ts";
import { createModel, Problem, readCatalog } from "../../lib/index.ts";
import { ATTRIBUTES, CSV, choice, createShop, ITEMS } from "./service.ts";

const ROUTES = {
  answer: (body, query) => ["POST", `/answers?${new URLSearchParams(query)}`, body],
  undo: (id) => ["DELETE", `/answers/${id}`],
  state: () => ["GET", "/weights"],
};

function outcomeOf(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { detail: error.message, field: error.field };
  }
}

function replyOf({ status, body }) {
  return status < 300 ? body : { detail: body.detail, field: body.field };
}

async function openBoth({ model: definition, items, layouts = {} }) {
  const shop = await createShop(definition, items);
  for (const [id, layout] of Object.entries(layouts))
    await shop.ok("PUT", `/layouts/${id}`, layout);
  const model = createModel(definition, { items, layouts });
  return { shop, model, both: pair(shop, model.user("u"), "u") };
}

function pair(shop, user, id) {
  return async (name, ...given) => {
    const [method, path, body] = ROUTES[name]?.(...given) ?? ["POST", `/${name}`, given[0]];
    const expected = replyOf(await shop.send(method, `/users/${id}${path}`, body));
    expect(outcomeOf(() => user[name](...given))).toEqual(expected);
    return expected;
  };
}

async function answerQuestions(both, count) {
  let { question } = await both("question");
  for (let turn = 0; turn < count; turn++) {
    const { options, context } = question;
    const answer = { id: `q${turn}`, type: "choice", options, context, chosen: turn % 2 };
    ({ question } = await both("answer", answer));
  }
}

it.each(["max-margin", "bayesian"])(
  "%s gives the same for every kind of answer",
  async (learner) => {
    const { model: definition, items } = EXAMPLES.phones;
    const { shop, model, both } = await openBoth({ model: { ...definition, learner }, items });
    const [a, b, c] = items.map(({ id }) => id);
    await answerQuestions(both, 4);
    const answers = [
      { id: "1", type: "ranking", options: [c, a, b] },
      { id: "2", type: "tie", options: [a, { values: items[9].values }] },
      { id: "3", type: "skip", options: [b, c] },
      { id: "4", type: "choice", options: [a, c], chosen: null },
      { id: "5", type: "critique", before: a, after: b },
      { id: "6", type: "slider", attribute: "price", to: 80 },
      { id: "7", type: "slider", attribute: "camera", to: 20, items: [a, b, c, "gone"] },
      { id: "8", type: "slider-reset" },
    ];
    for (const answer of answers) await both("answer", answer, { size: 3 });
    await both("undo", "8");
    await both("undo", "8");
    await both("answer", [...answers, choice(b, a, "9"), choice(b, a, "9")]);
    expect(await both("state")).toMatchObject({ version: 14, answers: 12 });
    await both("solve");
    for (const strategy of STRATEGY_NAMES) await both("question", { strategy, count: 3 });
    await both("question", { items: [a, b, c, "gone"] });
    expect(await both("question", { items: [a] })).toMatchObject({ question: null, done: true });
    await both("question", { constituents: [{ id: "part", options: items.slice(0, 4) }] });
    await both("rank", { explain: true, noneOffered: true });
    await both("rank", { items: [c, "gone", { values: items[5].values }], limit: 1 });
    await both("sliders", { method: "swap-distance", items: [a, b, c] });
    for (const request of [{}, { items: [a, b, c, "gone"] }])
      expect(model.tradeoffs(request)).toEqual(await shop.ok("POST", "/tradeoffs", request));
  },
);

it("gives the same in contexts", async () => {
  const { both } = await openBoth(EXAMPLES.notifications);
  const context = { activity: { driving: 0.7, "at-desk": 0.3 }, urgency: "urgent" };
  await answerQuestions(both, 3);
  for (const name of ["question", "rank", "sliders"]) await both(name, { context });
  expect(await both("rank")).toMatchObject({ field: "context.activity" });
});

it("gives the same for layouts", async () => {
  const { both } = await openBoth(EXAMPLES["supple-pointer"]);
  await answerQuestions(both, 2);
  const { questions } = await both("question", { layouts: ["stereo"], count: 10 });
  const { layout, node, options } = questions.find(({ followUp }) => followUp);
  const [from, to] = options.map(({ id }) => id);
  const reply = await both("answer", { id: "c", type: "critique", layout, node, from, to });
  await both("answer", { id: "d", type: "choice", options: reply.followUp.options, chosen: 1 });
  expect(await both("render", { layout, pins: { [node]: from } })).toHaveProperty("boxes");
  await both("render", { layout, screen: { width: 1, height: 1 } });
  await both("render", { layout: "gone" });
});

it("takes scales from the items, and breaks ties in the service's order of ids", async () => {
  // In UTF-16 the emoji sorts before the ligature, and in UTF-8 after it.
  const items = ["😀", "ﬁ", "b", "ab", "a", "Z"].map((id) => ({ id, values: { price: 300 } }));
  items.push({ id: "dear", values: { price: 9000 } }, { id: "?", values: {}, missing: ["price"] });
  const { both } = await openBoth({
    model: { attributes: [{ name: "price", type: "number" }] },
    items,
  });
  await answerQuestions(both, 1);
  await both("rank");
});

it("refuses the same input in the same words", async () => {
  const { shop, both } = await openBoth({ model: { attributes: ATTRIBUTES }, items: ITEMS });
  await both("answer", choice("a", "b", "taken"));
  for (const call of [
    ["answer", choice("b", "a", "taken")],
    ["answer", [choice("a", "c", "fine"), choice("a", "gone")]],
    ["answer", { type: "choise" }],
    ["answer", choice("a", "c"), { strategy: "best" }],
    ["undo", "fine"],
    ["question", { items: [], layouts: [] }],
    ["question", { layouts: ["gone"] }],
    ["question", { count: 0 }],
    ["rank", { limt: 1 }],
    ["rank", { items: [{ values: { price: "low" } }] }],
    ["sliders", { context: { mood: "calm" } }],
  ]) {
    expect(await both(...call)).toHaveProperty("detail");
  }
  expect(await both("state")).toMatchObject({ version: 1 });

  const definition = { attributes: ATTRIBUTES };
  const layout = { screen: { width: 1, height: 1 }, root: { id: "r", options: [] } };
  const [twice, wrong] = [[ITEMS[0], ITEMS[0]], [{ id: "x", values: { brand: "acne" } }]];
  const [repeated, csv] = [{ attributes: [...ATTRIBUTES, ATTRIBUTES[0]] }, "id,price\na,low\n"];
  for (const [action, ...request] of [
    [() => createModel({}), "PUT", "", {}],
    [() => createModel(repeated), "PUT", "", repeated],
    [() => createModel(definition, { items: twice }), "POST", "/items", twice],
    [() => createModel(definition, { items: wrong }), "POST", "/items", wrong],
    [() => createModel(definition, { layouts: { layout } }), "PUT", "/layouts/layout", layout],
    [() => readCatalog(csv, { definition }), "POST", "/items", csv, CSV],
  ]) {
    const { detail, field } = (await shop.send(...request)).body;
    expect(outcomeOf(action)).toEqual({ detail: expect.stringContaining(detail), field });
  }
});

it("fits the same population, and starts a newcomer from it", async () => {
  const definition = { learner: "bayesian", attributes: ATTRIBUTES };
  const { shop, model } = await openBoth({ model: definition, items: ITEMS });
  const logs = [];
  for (let index = 0; index < 24; index++) {
    const user = model.user(`u${index}`);
    const answers = [choice("b", "a", "1"), choice(...(index % 3 ? "dc" : "cd"), "2")];
    await pair(shop, user, `u${index}`)("answer", answers);
    logs.push(user.log());
  }
  const population = await model.fitPopulation(logs);
  const informed = createModel(definition, { items: ITEMS, population });
  // The service reads its users in a random order, which moves the last digits.
  const near = (reply) =>
    JSON.parse(JSON.stringify(reply), (_, value) =>
      typeof value === "number" ? expect.closeTo(value, 6) : value,
    );
  const { fittedAt: _, ...served } = await shop.ok("POST", "/population");
  expect(population).toMatchObject(near({ ...served, count: 24 }));
  expect(informed.user("new").rank()).toEqual(near(await shop.ok("POST", "/users/new/rank")));
  expect(informed.user("new").rank()).not.toEqual(near(model.user("new").rank()));
});
