import { describe, expect, it } from "vitest";
import { STRATEGY_NAMES } from "../../lib/ask/question.ts";
import { LIMITS } from "../../lib/limits.ts";
import { dumpDatabase, measure } from "./databases.ts";
import { createShop, expectProblem } from "./service.ts";

const ANSWERS = "/users/u/answers";

const attributes = [
  { name: "widget", type: "category", values: ["none", "slider", "menu"], default: "none" },
  { name: "tabs", type: "boolean", better: "lower", default: false },
  { name: "clicks", type: "number", better: "lower", default: 0 },
];
const prior = { weights: { widget: { slider: 1, menu: 2 }, tabs: -3, clicks: -0.1 } };

const control = (id) => ({
  id,
  group: "level",
  options: [
    { id: "slider", width: 160, height: 24, values: { widget: "slider", clicks: 1 } },
    { id: "menu", width: 60, height: 24, values: { widget: "menu", clicks: 2 }, meta: "a menu" },
  ],
});

/** Two menus fit side by side. Two sliders need tabs, unless the screen is wider. */
const stereo = {
  screen: { width: 200, height: 60 },
  root: {
    id: "panel",
    options: [
      { id: "across", arrange: "row", width: 0, height: 0, values: {} },
      { id: "tabs", arrange: "stack", width: 0, height: 30, values: { tabs: true } },
    ],
    children: [control("volume"), control("balance")],
  },
};
const WIDE = { width: 400, height: 60 };
const override = { type: "critique", layout: "stereo", node: "volume", from: "menu", to: "slider" };

async function openShop(model = {}) {
  const shop = await createShop({ attributes, prior, ...model }, []);
  await shop.ok("PUT", "/layouts/stereo", stereo);
  return {
    ...shop,
    render: (rest) => shop.ok("POST", "/users/u/render", { layout: "stereo", ...rest }),
  };
}

describe("layouts", () => {
  it("can be read, put back, listed and deleted, and each change shows at once", async () => {
    const { ok, send, render } = await openShop();
    const stored = await ok("GET", "/layouts/stereo");
    expect(stored).toEqual({ id: "stereo", ...stereo });
    expect((await render()).choices.panel).toBe("across");
    await ok("PUT", "/layouts/stereo", { ...stored, screen: { width: 100, height: 60 } });
    expect((await render()).choices.panel).toBe("tabs");
    expect(await ok("GET", "/layouts")).toEqual({ layouts: [{ id: "stereo" }], next: null });
    await ok("DELETE", "/layouts/stereo");
    expectProblem(await send("POST", "/users/u/render", { layout: "stereo" }), 404);
  });

  it("are refused with the field named, or past the limit on their number", async () => {
    const { ok, send } = await openShop();
    const root = { ...stereo.root, children: [control("volume"), control("volume")] };
    expectProblem(
      await send("PUT", "/layouts/bad", { ...stereo, root }),
      422,
      "root.children[1].id",
    );
    for (let count = 1; count < LIMITS.layouts; count++)
      await ok("PUT", `/layouts/copy${count}`, stereo);
    expectProblem(await send("PUT", "/layouts/more", stereo), 413);
    await ok("PUT", "/layouts/stereo", stereo);
  });
});

describe("render", () => {
  it("gives the choices, the boxes, and the sum of the options' scores", async () => {
    const { render } = await openShop();
    expect(await render()).toEqual({
      choices: { panel: "across", volume: "menu", balance: "menu" },
      width: 120,
      height: 24,
      score: expect.closeTo(2 * (2 - 0.2), 10),
      boxes: {
        panel: { x: 0, y: 0, width: 120, height: 24 },
        volume: { x: 0, y: 0, width: 60, height: 24 },
        balance: { x: 60, y: 0, width: 60, height: 24 },
      },
    });
    expect((await render({ pins: { volume: "slider" } })).choices).toEqual({
      panel: "tabs",
      volume: "slider",
      balance: "slider",
    });
  });

  it("gives a size that would do when nothing fits", async () => {
    const { send, render } = await openShop();
    const reply = await send("POST", "/users/u/render", {
      layout: "stereo",
      screen: { width: 50, height: 60 },
    });
    expectProblem(reply, 422, "screen");
    expect((await render({ screen: reply.body.wouldFit })).width).toBe(60);
  });

  it("weighs the nodes by the user's own trace", async () => {
    const { render } = await openShop();
    const { score } = await render({ trace: ["volume", "volume", "volume"] });
    expect(score).toBeCloseTo((4 + 1) * (2 - 0.2), 10);
  });

  it("follows the context", async () => {
    const { render } = await openShop({
      contexts: [{ name: "hand", values: ["mouse", "finger"] }],
      attributes: [{ ...attributes[0], by: "hand" }, ...attributes.slice(1)],
      prior: { weights: { widget: { mouse: { menu: 5 }, finger: { slider: 5 } }, clicks: -0.1 } },
    });
    expect((await render({ screen: WIDE, context: { hand: "mouse" } })).choices.volume).toBe(
      "menu",
    );
    expect((await render({ screen: WIDE, context: { hand: "finger" } })).choices.volume).toBe(
      "slider",
    );
  });
});

describe.each(["max-margin", "bayesian"])("a critique, with the %s learner", (learner) => {
  it("is learned, and needs no follow-up where nothing else moves", async () => {
    const { ok, render } = await openShop({ learner });
    expect((await ok("POST", ANSWERS, { ...override, screen: WIDE })).followUp).toBeUndefined();
    expect((await render({ screen: WIDE })).choices).toEqual({
      panel: "across",
      volume: "slider",
      balance: "slider",
    });
  });

  it.each([0, 1])(
    "that cascades asks about the whole screen, and learns answer %i",
    async (chosen) => {
      const { ok, render } = await openShop({ learner });
      const seen = await render();
      const { followUp } = await ok("POST", ANSWERS, override);
      expect(followUp.nodes).toEqual(["panel", "volume", "balance"]);
      expect(followUp.options).toMatchObject([
        { meta: seen, values: { widget: { menu: 2, slider: 0 }, tabs: 0, clicks: 4 } },
        {
          meta: { choices: { panel: "tabs" } },
          values: { widget: { menu: 0, slider: 2 }, tabs: 1, clicks: 2 },
        },
      ]);
      await ok("POST", ANSWERS, { type: "choice", options: followUp.options, chosen });
      expect((await render()).choices).toEqual(followUp.options[chosen].meta.choices);
      expect((await render({ screen: WIDE })).choices.volume).toBe("slider");
    },
  );
});

it("an override holds against the weights, in one round trip, until it is undone", async () => {
  const { ok, send, render } = await openShop({ prior: { ...prior, sampleSize: 1000 } });
  await ok("POST", ANSWERS, { ...override, id: "x" });
  expect((await render()).choices).toMatchObject({ panel: "tabs", volume: "slider" });
  const { trips } = await measure((options) =>
    send("POST", "/users/u/render", { layout: "stereo" }, options),
  );
  expect(trips).toBe(1);
  expect(await render({ screen: { width: 100, height: 60 } })).toMatchObject({
    choices: { volume: "menu" },
    dropped: ["x"],
  });
  await ok("DELETE", `${ANSWERS}/x`);
  expect((await render()).choices).toMatchObject({ panel: "across", volume: "menu" });
});

it("brings the old screen back from a minimal reply's follow-up", async () => {
  const { ok, render } = await openShop();
  const { choices } = await render();
  const minimal = { headers: { Prefer: "return=minimal" } };
  const { options } = (await ok("POST", ANSWERS, override, minimal)).followUp;
  expect(options[0].meta).toBeUndefined();
  await ok("POST", ANSWERS, { type: "choice", options, chosen: 0 });
  const taught = {
    type: "choice",
    options: options.map(({ shows: _, ...rest }) => rest),
    chosen: 1,
  };
  await ok("POST", ANSWERS, [{ type: "skip", options }, taught, taught, taught]);
  expect((await render()).choices).toEqual(choices);
  expect((await render({ screen: { width: 201, height: 60 } })).choices.panel).toBe("tabs");
});

it("refuses a layout for a model with tags, and still renders one that it had", async () => {
  const { ok, send, render } = await openShop();
  const { choices } = await render();
  const tagged = [...attributes, { name: "style", type: "tags" }];
  await ok("PUT", "", { attributes: tagged, prior });
  const reply = await send("PUT", "/layouts/more", stereo);
  expectProblem(reply, 422);
  expect(reply.body.detail).toContain('"style"');
  expect((await render()).choices).toEqual(choices);
  const { followUp } = await ok("POST", ANSWERS, override);
  await ok("POST", ANSWERS, { type: "choice", options: followUp.options, chosen: 0 });
});

it("a critique outlasts its layout, retries included", async () => {
  const { ok } = await openShop();
  await ok("POST", ANSWERS, { ...override, id: "x" });
  await ok("DELETE", "/layouts/stereo");
  const { weights } = await ok("GET", "/users/u/weights");
  expect(weights).not.toEqual((await ok("GET", "/users/new/weights")).weights);
  expect(await ok("POST", ANSWERS, { ...override, id: "x" })).toMatchObject({
    answers: 1,
    weights,
  });
});

it.each([
  [{ ...override, layout: "radio" }, "layout"],
  [{ ...override, node: "bass" }, "node"],
  [{ ...override, to: "dial" }, "to"],
  [{ ...override, to: "menu" }, "to"],
  [{ ...override, from: undefined }, "from"],
  [{ ...override, pins: { bass: "menu" } }, "pins.bass"],
  [{ ...override, trace: ["bass"] }, "trace[0]"],
  [[{ ...override, trace: ["bass"] }], "[0].trace[0]"],
  [{ ...override, before: "a", after: "b" }, "layout"],
  [{ type: "critique", before: "a" }, "after"],
  [
    { type: "tie", options: [1, "x"].map((tabs) => ({ whole: true, values: { tabs } })) },
    "options[1].values.tabs",
  ],
])("refuses %j", async (answer, field) => {
  const { send } = await openShop();
  const before = await dumpDatabase();
  expectProblem(await send("POST", ANSWERS, answer), 422, field);
  expect(await dumpDatabase()).toEqual(before);
});

describe("questions", () => {
  it.each(STRATEGY_NAMES)(
    "by the %s strategy are about one node, and then the screen",
    async (strategy) => {
      const { ok } = await openShop();
      const { question } = await ok("POST", "/users/u/question", { strategy, layouts: ["stereo"] });
      expect(question).toMatchObject({
        layout: "stereo",
        node: "volume",
        differences: ["widget", "clicks"],
      });
      expect(question.followUp.options.map(({ meta }) => meta.choices.volume)).toEqual(
        question.options.map(({ id }) => id),
      );
      expect((await ok("POST", "/users/u/question", { strategy })).question).toEqual(question);
      const answers = [question, question.followUp].map(({ options }) => ({
        type: "skip",
        options,
      }));
      expect((await ok("POST", ANSWERS, answers)).question).toBeNull();
    },
  );

  it("challenge a factor that no answer has touched before a variant of an old challenge", async () => {
    const { ok } = await openShop();
    const option = (id, values) => ({ id, values });
    const [slider, menu] = ["slider", "menu"].map((widget) => option(widget, { widget }));
    const constituents = [
      { id: "variant", options: [slider, option("none", {}), menu], current: "none" },
      {
        id: "new",
        options: [option("a", { tabs: true }), option("b", { clicks: 1 })],
        current: "b",
      },
    ];
    const ask = async () =>
      (await ok("POST", "/users/u/question", { strategy: "outcome-based", constituents })).question;
    expect((await ask()).node).toBe("variant");
    await ok("POST", ANSWERS, [
      { type: "choice", options: [menu, slider], chosen: 0 },
      { type: "choice", options: [menu, option("none", {})], chosen: 0 },
    ]);
    expect((await ask()).node).toBe("new");
  });

  it("challenge the present choice of an app's own constituents that looks the worst", async () => {
    const { ok, send } = await openShop();
    const options = (clicks) => [
      { id: "slider", values: { widget: "slider" } },
      { id: "menu", values: { widget: "menu", clicks } },
    ];
    const constituents = [
      { id: "close", options: options(9), current: "menu" },
      { id: "sacrificed", options: options(1), current: "slider" },
    ];
    const ask = (rest) =>
      send("POST", "/users/u/question", { strategy: "outcome-based", constituents, ...rest });
    expect((await ask()).body.question.node).toBe("sacrificed");
    constituents[1].current = "menu";
    expect((await ask()).body.question.node).toBe("close");
    expectProblem(await ask({ items: [] }), 422, "constituents");
    constituents[1].current = "dial";
    expectProblem(await ask(), 422, "constituents[1].current");
    expect((await ok("GET", "/users/u")).answers).toBe(0);
  });
});
