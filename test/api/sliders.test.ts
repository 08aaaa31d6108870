import { describe, expect, it } from "vitest";
import { moveSlider } from "../../lib/sliders/coupling.ts";
import { personalMatrix } from "../../lib/sliders/learning.ts";
import {
  choice,
  createShop,
  expectProblem,
  ATTRIBUTES as SHOP,
  ITEMS as STOCK,
} from "./service.ts";

const ANSWERS = "/users/u/answers";
const SLIDERS = "/users/u/sliders";

const attributes = [
  { name: "price", type: "number", better: "lower", range: [100, 500] },
  { name: "speed", type: "number", better: "higher", range: [0, 8] },
  { name: "quiet", type: "number", better: "higher", range: [0, 1] },
  { name: "colour", type: "category", values: ["red", "blue"] },
];
const items = [
  [100, 0, 0.5, "red"],
  [200, 2, 1, "blue"],
  [300, 4, 0, "red"],
  [500, 8, 0.25, "blue"],
].map(([price, speed, quiet, colour], index) => ({
  id: "abcd"[index],
  values: { price, speed, quiet, colour },
}));

const move = (attribute, to, rest = {}) => ({ type: "slider", attribute, to, ...rest });
const near = (value) => (Array.isArray(value) ? value.map(near) : expect.closeTo(value, 9));

describe("trade-offs", () => {
  it("are over the catalog, over ids, or over options that are sent", async () => {
    const { ok } = await createShop({ attributes }, items);
    const matrix = near([
      [1, -1, 0.6],
      [-1, 1, -0.6],
      [0.6, -0.6, 1],
    ]);
    expect(await ok("GET", "/tradeoffs")).toEqual({
      attributes: ["price", "speed", "quiet"],
      matrix,
    });
    const pair = await ok("GET", "/tradeoffs?items=a,b,gone");
    expect(pair).toMatchObject({
      matrix: near([
        [1, -1, -1],
        [-1, 1, 1],
        [-1, 1, 1],
      ]),
      unknown: ["gone"],
    });
    expect((await ok("POST", "/tradeoffs", { items: items.slice(0, 2) })).matrix).toEqual(
      pair.matrix,
    );
  });

  it("follow an edit of the catalog", async () => {
    const { ok } = await createShop({ attributes }, items);
    expect((await ok("GET", "/tradeoffs?items=a,b")).matrix[0][1]).toBe(-1);
    await ok("POST", "/items", [{ id: "b", values: { ...items[1].values, price: 50 } }]);
    expect((await ok("GET", "/tradeoffs?items=a,b")).matrix[0][1]).toBe(1);
  });

  it("by swap distance scale each attribute to its range, with its better end up", async () => {
    const { ok } = await createShop({ attributes }, items);
    // Item b alone scales to 0.75, 0.25 and 1, which take the positions 1, 0 and 2.
    expect((await ok("GET", "/tradeoffs?items=b&method=swap-distance")).matrix).toEqual(
      near([
        [1, 0.5, -0.5],
        [-0.5, 1, -1],
        [0.5, 1, 1],
      ]),
    );
  });
});

describe.each(["max-margin", "bayesian"])("sliders, with the %s learner", (learner) => {
  const openShop = () => createShop({ attributes, learner }, items);

  it("follow the rules that a client can import, and rank by the paper's weighted sum", async () => {
    const { ok } = await openShop();
    let view = await ok("GET", SLIDERS);
    const tradeoffs = view.matrix;
    expect(view.positions).toEqual([50, 50, 50]);
    const moves = [];
    for (const [attribute, to] of [
      [0, 80.1],
      [1, 60],
      [2, 0],
      [0, 100],
      [1, 33.3],
    ]) {
      const positions = moveSlider(view.positions, view.matrix, attribute, to);
      moves.push({ attribute, delta: to - view.positions[attribute] });
      view = await ok("POST", ANSWERS, move(attributes[attribute].name, to));
      expect(view).toMatchObject({ positions, matrix: near(personalMatrix(tradeoffs, moves)) });
      const sum = ({ price, speed, quiet }) =>
        (positions[0] * (500 - price)) / 400 + (positions[1] * speed) / 8 + positions[2] * quiet;
      const lead = ({ id }) => sum(items.find((item) => item.id === id).values) / 50;
      for (const item of view.ranking)
        expect(item.score - view.ranking[0].score).toBeCloseTo(
          lead(item) - lead(view.ranking[0]),
          9,
        );
      expect(view).toMatchObject(await ok("GET", SLIDERS));
      expect(view.ranking).toEqual((await ok("POST", "/users/u/rank")).items);
    }
  });

  it("and comparisons both count, in either order", async () => {
    const { ok } = await openShop();
    const blueOverRed = choice({ values: { ...items[0].values, colour: "blue" } }, "a");
    const compared = await ok("POST", ANSWERS, [blueOverRed, choice("d", "b"), choice("d", "b")]);
    const shown = await ok("GET", SLIDERS);
    expect(shown.attributes).toContain("colour");
    expect(shown.positions[1]).toBeGreaterThan(shown.positions[0]);

    const moved = await ok("POST", ANSWERS, move("price", 100, { items: ["a", "c"] }));
    expect(moved.importance.price).toBeGreaterThan(compared.importance.price);
    expect(moved.ranking.map(({ id }) => id)).toEqual(["a", "c"]);
    expect(moved.weights.colour.blue).toBeGreaterThan(moved.weights.colour.red);

    const refined = await ok("POST", ANSWERS, Array(3).fill(choice("b", "a")));
    expect((await ok("POST", "/users/u/rank", { items: ["a", "b"] })).items[0].id).toBe("b");
    expect(refined.importance.speed).toBeLessThan(compared.importance.speed);
    expect((await ok("POST", ANSWERS, { type: "slider-reset" })).importance.price).toBeLessThan(
      refined.importance.price,
    );
  });
});

describe("moves", () => {
  const moves = [
    move("price", 80, { id: "x" }),
    move("speed", 70, { id: "y" }),
    move("quiet", 5, { id: "z" }),
  ];

  it("give the same in one array, one at a time, and with retries", async () => {
    const { ok } = await createShop({ attributes }, items);
    const { positions, matrix } = await ok("POST", ANSWERS, moves);
    await ok("POST", "/users/v/answers", moves[0]);
    await ok("POST", "/users/v/answers", moves.slice(0, 2));
    await ok("POST", "/users/v/answers", moves[2]);
    expect(await ok("POST", "/users/v/answers", moves[0])).toMatchObject({
      answers: 3,
      positions,
      matrix,
    });
  });

  it("can be undone, and reset, and the reset undone", async () => {
    const { ok } = await createShop({ attributes }, items);
    const start = await ok("GET", SLIDERS);
    await ok("POST", ANSWERS, moves.slice(0, 2));
    const second = await ok("GET", SLIDERS);
    await ok("POST", ANSWERS, moves[2]);
    await ok("DELETE", `${ANSWERS}/z`);
    expect(await ok("GET", SLIDERS)).toEqual(second);
    expect(await ok("POST", ANSWERS, { type: "slider-reset", id: "reset" })).toMatchObject(start);
    expect(await ok("GET", SLIDERS)).toEqual(start);
    await ok("DELETE", `${ANSWERS}/reset`);
    expect(await ok("GET", SLIDERS)).toEqual(second);
  });

  it("are not rewritten by editing the catalog or the model", async () => {
    const { ok } = await createShop({ attributes }, items);
    const { positions } = await ok("POST", ANSWERS, moves);
    await ok(
      "POST",
      "/items",
      items.map(({ id }, index) => ({ id, values: items[index % 2].values })),
    );
    await ok("PUT", "", {
      attributes: [...attributes, { name: "new", type: "boolean", better: "higher" }],
    });
    expect((await ok("GET", SLIDERS)).positions).toEqual([...positions, 50]);
    expect((await ok("GET", "/users/u/weights")).weights).toMatchObject({ new: 1 });
  });

  it.each([[[]], [["a"]], [["a", { values: items[0].values }]]])(
    "over the items %j leave the other sliders alone",
    async (compared) => {
      const { ok } = await createShop({ attributes }, items);
      expect((await ok("POST", ANSWERS, move("speed", 50, { items: compared }))).positions).toEqual(
        [50, 50, 50],
      );
      expect((await ok("POST", ANSWERS, move("speed", 90, { items: compared }))).positions).toEqual(
        [50, 90, 50],
      );
    },
  );

  it("keep their meaning when a range, a category or a context changes", async () => {
    const wider = { ...attributes[3], values: ["red", "blue", "green"] };
    const { ok } = await createShop({ attributes: [...attributes.slice(0, 3), wider] }, items);
    const { positions } = await ok("POST", ANSWERS, [
      choice("b", "a"),
      choice("d", "c"),
      move("colour", 100),
    ]);
    const contexts = [{ name: "time", values: ["day", "night"] }];
    const changed = [
      { ...attributes[0], range: [0, 90_000] },
      { ...attributes[1], by: "time" },
      ...attributes.slice(2),
    ];
    await ok("PUT", "", { attributes: changed, contexts });
    expect((await ok("GET", SLIDERS)).positions).toEqual(positions);
  });

  it("are coupled by the trade-offs of their context", async () => {
    const { ok } = await createShop(
      {
        attributes: [attributes[0], { name: "speed", type: "number", range: [0, 8], by: "time" }],
        contexts: [{ name: "time", values: ["day", "night"] }],
        prior: { weights: { speed: { day: 1, night: -1 } } },
      },
      items.map(({ id, values: { price, speed } }) => ({ id, values: { price, speed } })),
    );
    expect((await ok("POST", SLIDERS, { context: { time: "day" } })).matrix[0][1]).toBe(-1);
    expect(
      (await ok("POST", ANSWERS, move("price", 60, { context: { time: "night" } }))).positions,
    ).toEqual([60, 60]);
  });

  it.each([0, 1e-160])("down to %d still rank, with finite figures", async (to) => {
    const { ok } = await createShop({ attributes }, items);
    const reply = await ok(
      "POST",
      ANSWERS,
      attributes
        .slice(0, 3)
        .map(({ name }) => move(name, 0, { items: ["a"] }))
        .concat(move("price", to, { items: ["a"] })),
    );
    expect(reply.positions).toEqual([to, 0, 0]);
    expect(reply.ranking.reduce((total, { probability }) => total + probability, 0)).toBeCloseTo(
      1,
      9,
    );
    expect(reply.confidence).toEqual(expect.any(Number));
  });

  it("by the ten thousand stay on the scale", async () => {
    const { ok } = await createShop({ attributes }, items);
    const thousand = Array.from({ length: 1000 }, (_, i) =>
      move(attributes[(i % 7) % 3].name, (i * 37) % 101),
    );
    for (let batch = 0; batch < 9; batch++) await ok("POST", ANSWERS, thousand);
    const { answers, positions, matrix } = await ok("POST", ANSWERS, thousand);
    expect(answers).toBe(10_000);
    expect(positions[(999 % 7) % 3]).toBe(thousand[999].to);
    expect(positions.every((position) => position >= 0 && position <= 100)).toBe(true);
    expect(matrix.flat().every((entry) => entry !== null && Math.abs(entry) <= 1)).toBe(true);
  });

  it.each([
    [move("price", 101), "to"],
    [move("weight", 10), "attribute"],
    [move("colour", 10), "attribute"],
    [move("price", 10, { items: [{ values: {} }] }), "items[0].values.price"],
  ])("refuse %j", async (answer, field) => {
    expectProblem(
      await (await createShop({ attributes }, items)).send("POST", ANSWERS, answer),
      422,
      field,
    );
  });

  it("count each change of context as a new run, since it takes a new matrix", async () => {
    const contexts = [{ name: "time", values: ["day", "night"] }];
    const { ok, send } = await createShop({ attributes, contexts }, items);
    const runs = Array.from({ length: 26 }, (_, i) =>
      move("price", i, { context: { time: { day: i / 32, night: 1 - i / 32 } } }),
    );
    expectProblem(await send("POST", ANSWERS, runs), 413);
    await ok("POST", ANSWERS, runs.slice(1));
  });

  it("refuse more separate runs than a request may solve for", async () => {
    const runs = Array(26)
      .fill([choice("a", "b"), move("price", 10)])
      .flat();
    expectProblem(await (await createShop({ attributes }, items)).send("POST", ANSWERS, runs), 413);
  });
});

it("a move is retried without fault after the model has outgrown its items", async () => {
  const { ok } = await createShop();
  const items = STOCK.map(({ values }) => ({ values }));
  const move = { id: "move", type: "slider", attribute: "price", to: 80, items };
  await ok("POST", "/users/u/answers", move);
  await ok("PUT", "", { attributes: [...SHOP, { name: "more", type: "boolean" }] });
  expect((await ok("POST", "/users/u/answers", [choice("a", "b"), move])).answers).toBe(2);
});
