import { describe, expect, it } from "vitest";
import { LIMITS } from "../../lib/limits.ts";
import { dumpDatabase } from "./databases.ts";
import { ATTRIBUTES, call, choice, createShop, expectProblem, ITEMS } from "./service.ts";

const good = ITEMS[0].values;
const item = (values, rest = {}) => [
  { ...ITEMS[0], id: "fine" },
  { id: "x", values: { ...good, ...values }, ...rest },
];
const withText = (body, text) => JSON.stringify(body).replace('"TEXT"', text);
const attribute = (fields) => ({ attributes: [{ name: "x", type: "number", ...fields }] });
const preset = (weights) => ({ attributes: ATTRIBUTES, prior: { weights } });
const category = (fields) => attribute({ type: "category", values: ["a", "b"], ...fields });
const many = (count) => Array.from({ length: count }, (_, i) => `v${i}`);

const REFUSALS = {
  "PUT ": [
    ["nothing to tell items apart", { attributes: [], appeal: false }, "appeal"],
    ["an unknown type", attribute({ type: "text" }), "attributes[0].type"],
    ["a misspelt field", attribute({ beter: "lower" }), "attributes[0].beter"],
    ["an unknown direction", attribute({ better: "up" }), "attributes[0].better"],
    ["an empty range", attribute({ range: [5, 5] }), "attributes[0].range"],
    [
      "an endless range",
      withText(attribute({ range: [0, "TEXT"] }), "1e999"),
      "attributes[0].range[1]",
    ],
    ["the name __proto__", attribute({ name: "__proto__" }), "attributes[0].name"],
    ["a repeated name", { attributes: [ATTRIBUTES[0], ATTRIBUTES[0]] }, "attributes[1].name"],
    ["a repeated category value", category({ values: ["a", "a"] }), "attributes[0].values[1]"],
    ["a default outside its category", category({ default: "c" }), "attributes[0].default"],
    [
      "too many factors",
      { attributes: [...ATTRIBUTES, ...category({ values: many(LIMITS.factors) }).attributes] },
      "attributes",
    ],
    ["an unknown learner", { attributes: ATTRIBUTES, learner: "magic" }, "learner"],
    ["a context that is not declared", attribute({ by: "weather" }), "attributes[0].by"],
    ["a preset for no attribute", preset({ colour: 1 }), "prior.weights.colour"],
    ["a preset against its direction", preset({ price: 1 }), "prior.weights.price"],
    [
      "a preset for no category value",
      preset({ brand: { other: 1 } }),
      "prior.weights.brand.other",
    ],
    [
      "a sample size of zero",
      { attributes: ATTRIBUTES, prior: { sampleSize: 0 } },
      "prior.sampleSize",
    ],
  ],
  "POST /items": [
    ["an object for the array", ITEMS[0], undefined],
    ["an unknown attribute", item({ colour: "red" }), "[1].values.colour"],
    ["the attribute __proto__", withText(item({ TEXT: 1 }), '"__proto__"'), "[1].values.__proto__"],
    ["an unknown category value", item({ brand: "toString" }), "[1].values.brand"],
    ["a number as text", item({ price: "200" }), "[1].values.price"],
    ["a number for a boolean", item({ wifi: 1 }), "[1].values.wifi"],
    ["a missing value", item({ price: undefined }), "[1].values.price"],
    ["no values", [{ id: "x" }], "[0].values.price"],
    ["a number that overflows", withText(item({ price: "TEXT" }), "1e999"), "[1].values.price"],
    ["a number whose score would overflow", item({ price: 1e308 }), "[1].values.price"],
    ["a repeated id", item({}, { id: "fine" }), "[1].id"],
    ["an empty id", item({}, { id: "" }), "[1].id"],
    ["an id that a URL drops", item({}, { id: ".." }), "[1].id"],
    ["an id with half a surrogate pair", item({}, { id: "\ud800" }), "[1].id"],
    [
      "deep meta",
      withText(item({}, { meta: "TEXT" }), "[".repeat(1e5) + "]".repeat(1e5)),
      "[1].meta",
    ],
    ["large meta", item({}, { meta: "x".repeat(LIMITS.metaBytes) }), "[1].meta"],
  ],
  "POST /users/u/answers": [
    ["no body", undefined, "type"],
    ["null", "null", undefined],
    ["an unknown type", { type: "love", options: ["a", "b"] }, "type"],
    ["chosen past the end", { ...choice("a", "b"), chosen: 2 }, "chosen"],
    ["chosen below zero", { ...choice("a", "b"), chosen: -1 }, "chosen"],
    ["chosen between two", { ...choice("a", "b"), chosen: 0.5 }, "chosen"],
    ["chosen as an id", { ...choice("a", "b"), chosen: "a" }, "chosen"],
    [
      "none, when it was not offered",
      { ...choice("a", "b"), chosen: null, noneOffered: false },
      "noneOffered",
    ],
    ["one option", { type: "tie", options: ["a"] }, "options"],
    ["eleven options", { type: "ranking", options: many(11) }, "options"],
    ["an option twice", choice("a", "a"), "options[1]"],
    ["a number for an option", choice("a", 7), "options[1]"],
    ["an unknown item", choice("a", "__proto__"), "options[1]"],
    ["a critique that changes nothing", { type: "critique", before: "a", after: "a" }, "after"],
    [
      "a bad value late in an array",
      [choice("a", "b"), choice("a", { values: { ...good, brand: "x" } })],
      "[1].options[1].values.brand",
    ],
    [
      "a bad shape late in an array",
      [choice("a", "b"), choice("a", { value: good })],
      "[1].options[1].value",
    ],
    [
      "deep values",
      withText(choice("a", { values: { price: "TEXT" } }), "[".repeat(1e5) + "]".repeat(1e5)),
      "options[1].values",
    ],
    [
      "deep pins",
      withText(
        { type: "critique", layout: "l", node: "n", from: "a", to: "b", pins: { n: "TEXT" } },
        "[".repeat(1e5) + "]".repeat(1e5),
      ),
      "pins",
    ],
    ["too many", Array(LIMITS.answersPerRequest + 1).fill(choice("a", "b")), undefined],
  ],
  "POST /users/u/answers?strategy=best": [["an unknown strategy", choice("a", "b"), "strategy"]],
  "POST /users/u/question": [
    ["an unknown strategy", { strategy: "best" }, "strategy"],
    ["six options", { size: 6 }, "size"],
  ],
  "POST /users/u/rank": [
    ["a limit of zero", { limit: 0 }, "limit"],
    ["a bad value", { items: ["a", { values: { ...good, wifi: "yes" } }] }, "items[1].values.wifi"],
  ],
  "GET /items?limit=many": [["a limit in words", undefined, "limit"]],
  [`GET /users/${"u".repeat(LIMITS.idLength + 1)}/weights`]: [["a long id", undefined, "user"]],
};

describe.each(Object.entries(REFUSALS))("%s", (route, cases) => {
  it.each(cases)("refuses %s, names the field and stores nothing", async (_, body, field) => {
    const shop = await createShop();
    const before = await dumpDatabase();
    expectProblem(await shop.send(...route.split(" "), body), 422, field);
    expect(await dumpDatabase()).toEqual(before);
  });
});

describe("a body", () => {
  it("that is broken JSON is told where", async () => {
    const reply = await (await createShop()).send("POST", "/users/u/answers", '{"type": "tie",}');
    expectProblem(reply, 400);
    expect(reply.body.detail).toContain("position 15");
  });

  it("of another type is told the header to send", async () => {
    const headers = { "Content-Type": "application/x-www-form-urlencoded" };
    expectProblem(
      await (await createShop()).send("POST", "/users/u/rank", { limit: 1 }, { headers }),
      415,
    );
  });

  it("past the limit is refused", async () => {
    expectProblem(
      await (await createShop()).send("POST", "/items", `[${" ".repeat(LIMITS.bodyBytes)}]`),
      413,
    );
  });

  it("that is labelled JSON but absent means no options", async () => {
    const headers = { "Content-Type": "application/json" };
    expect(
      (await (await createShop()).ok("POST", "/users/u/rank", undefined, { headers })).items,
    ).toHaveLength(4);
  });
});

it("refuses a large value for a number that has no scale yet", async () => {
  const { send } = await createShop(attribute({}), []);
  expectProblem(
    await send("POST", "/users/u/rank", { items: [{ values: { x: 500 } }] }),
    422,
    "items[0].values.x",
  );
});

it.each([
  "__proto__",
  "constructor",
  "a/b?c#d%20",
  "'); drop table users;--",
  "007",
  "1e3",
  "日本 😀",
])("takes %j as the id of a model, an item, a user and an answer", async (id) => {
  const { key } = await createShop();
  const part = encodeURIComponent(id);
  const send = async (method, path, body?) =>
    (await call(key, method, `/v1/models/${part}${path}`, body)).body;
  expect((await send("PUT", "", { attributes: ATTRIBUTES })).id).toBe(id);
  await send("POST", "/items", [ITEMS[0], { ...ITEMS[1], id }]);
  expect((await send("GET", `/items/${part}`)).id).toBe(id);
  await send("POST", `/users/${part}/answers`, choice(id, "a", id));
  expect((await send("GET", "/users")).users).toEqual([{ id, version: 1, answers: 1 }]);
  expect((await send("POST", `/users/${part}/rank`)).items[0].id).toBe(id);
  expect((await send("DELETE", `/users/${part}/answers/${part}`)).answers).toBe(0);
});

it("takes the names of Object's own members as attributes and category values", async () => {
  const attributes = [
    { name: "constructor", type: "number", default: 0 },
    { name: "toString", type: "category", values: ["valueOf", "toJSON"], default: "valueOf" },
  ];
  const items = [
    { id: "a", values: {} },
    { id: "b", values: { constructor: 1, toString: "toJSON" } },
  ];
  const { ok } = await createShop({ attributes }, items);
  await ok("POST", "/users/u/answers", choice("b", "a"));
  const ranked = (await ok("POST", "/users/u/rank")).items;
  expect(ranked.map(({ id, missing }) => [id, missing])).toEqual([
    ["b", undefined],
    ["a", undefined],
  ]);
});

it("words a number in a query as a number", async () => {
  const { body } = await (await createShop()).send("GET", "/items?limit=5000");
  expect(body.detail).toBe('limit: must be at most 1000, not "5000"');
});

it("answers an unknown route with a problem", async () => {
  expectProblem(await call(undefined, "GET", "/v2"), 404);
});

it("a route with no dry run refuses to be asked for one, and changes nothing", async () => {
  const shop = await createShop();
  const before = await shop.ok("GET", "/items");
  for (const [method, path, body] of [
    ["PATCH", "/items", { delete: ["a"] }],
    ["DELETE", "/items/a"],
    ["DELETE", ""],
  ])
    expectProblem(await shop.send(method, `${path}?dryRun=true`, body), 422, "dryRun");
  expect(await shop.ok("GET", "/items")).toEqual(before);
});
