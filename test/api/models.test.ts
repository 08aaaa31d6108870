import { describe, expect, it } from "vitest";
import { LIMITS } from "../../lib/limits.ts";
import { ATTRIBUTES, call, choice, createShop, expectProblem, ITEMS } from "./service.ts";

describe("models", () => {
  it("can be read, put back, listed and deleted", async () => {
    const { key, ok, send } = await createShop();
    const model = await ok("GET", "");
    expect(model).toEqual({
      id: "m",
      learner: "bayesian",
      attributes: ATTRIBUTES,
      itemCount: 4,
      scales: expect.any(Object),
    });
    expect(await ok("PUT", "", model)).toEqual(model);
    await call(key, "PUT", "/v1/models/n", { attributes: ATTRIBUTES });
    expect((await call(key, "GET", "/v1/models?limit=1")).body).toEqual({
      models: [model],
      next: "m",
    });
    expect((await call(key, "GET", "/v1/models?cursor=m")).body).toMatchObject({
      models: [{ id: "n" }],
      next: null,
    });
    await ok("DELETE", "");
    expectProblem(await send("GET", ""), 404);
    expectProblem(await send("DELETE", ""), 404);
  });

  it("start empty when made again under the same id", async () => {
    const { ok } = await createShop();
    await ok("POST", "/users/u/answers", choice("b", "a"));
    await ok("DELETE", "");
    await ok("PUT", "", { attributes: ATTRIBUTES });
    expect((await ok("GET", "/users/u/weights")).answers).toBe(0);
    expect((await ok("POST", "/users/u/rank")).items).toEqual([]);
  });

  it("give a new user the preset weights, in their own units", async () => {
    const weights = { price: -0.004, screen: 0.2, wifi: 0.5, brand: { acme: 0.3, zenith: 0 } };
    const { ok } = await createShop({ attributes: ATTRIBUTES, prior: { weights } });
    const state = await ok("GET", "/users/new/weights");
    const near = (value, digits = 12) => expect.closeTo(value, digits);
    expect(state.weights).toEqual({
      price: near(-0.004),
      screen: near(0.2),
      wifi: near(0.5),
      brand: { acme: near(0.3), zenith: 0 },
    });
    const { price, screen, wifi, brand } = state.importance;
    expect(price + screen + wifi + brand).toEqual(near(1));
    // Half the items have each value of these two, so they stand as their weights do.
    expect(wifi / brand).toEqual(near(0.5 / 0.3));
    expect(price).toBeGreaterThan(0.5);
  });

  it("hold to the presets for longer with a larger sample size", async () => {
    const { ok } = await createShop({
      attributes: ATTRIBUTES,
      prior: { weights: { price: -0.01 }, sampleSize: 20 },
    });
    const best = async () => (await ok("POST", "/users/u/rank", { items: ["a", "b"] })).items[0].id;
    await ok("POST", "/users/u/answers", choice("b", "a"));
    expect(await best()).toBe("a");
    await ok("POST", "/users/u/answers", Array(20).fill(choice("b", "a")));
    expect(await best()).toBe("b");
  });

  it("take their scales from the items that they have now, however those came", async () => {
    const unscaled = { attributes: ATTRIBUTES.map(({ range, ...attribute }) => attribute) };
    const { ok } = await createShop(unscaled, []);
    const read = async ({ ok }) => [
      (await ok("GET", "")).scales,
      await ok("GET", "/users/u/weights"),
    ];
    await Promise.all(ITEMS.map((item) => ok("POST", "/items", [item])));
    const whole = await read({ ok });
    expect(whole).toEqual(await read(await createShop(unscaled)));
    await ok("POST", "/items", [{ id: "odd", values: { ...ITEMS[0].values, price: 49_900 } }]);
    await ok("DELETE", "/items/odd");
    await ok("PUT", "", { attributes: ATTRIBUTES });
    await ok("PUT", "", { ...unscaled, scales: { price: "ignored" } });
    expect(await read({ ok })).toEqual(whole);
    await ok("PATCH", "/items", {
      update: ITEMS.map(({ id, values }) => ({ id, values: { price: 100 * values.price } })),
    });
    expect((await read({ ok }))[0]).not.toEqual(whole[0]);
  });
});

describe("items", () => {
  it("are upserted, read, listed in pages and deleted", async () => {
    const { ok, send } = await createShop();
    const changed = { id: "a", values: { ...ITEMS[0].values, price: 0.1 + 0.2 } };
    expect(await ok("GET", "/items/a")).toEqual(ITEMS[0]);
    expect(await ok("POST", "/items", [changed, { ...ITEMS[1], id: "e" }])).toEqual({
      created: 1,
      updated: 1,
      total: 5,
    });
    expect(await ok("GET", "/items?limit=3")).toEqual({
      items: [changed, ITEMS[1], ITEMS[2]],
      next: "c",
    });
    await ok("DELETE", "/items/e");
    expect(await ok("GET", "/items?cursor=c")).toEqual({ items: [ITEMS[3]], next: null });
    expectProblem(await send("DELETE", "/items/e"), 404);
    expect((await ok("GET", "")).itemCount).toBe(4);
  });

  it("are seen by the very next request, on a warm isolate", async () => {
    const { ok } = await createShop();
    await ok("POST", "/users/u/rank");
    await ok("POST", "/items", [{ id: "e", values: { ...ITEMS[0].values, price: 100 } }]);
    expect((await ok("POST", "/users/u/rank")).items[0].id).toBe("e");
    await ok("POST", "/items", [{ ...ITEMS[0], id: "f" }]);
    await ok("POST", "/users/u/answers", choice("f", "b"));
    await ok("POST", "/items", [{ ...ITEMS[3], id: "f" }]);
    await ok("POST", "/users/u/answers", choice("f", "b", "later"));
    expect((await ok("GET", "/users/u/answers/later")).options[0].values).toEqual(ITEMS[3].values);
  });

  it("load whole when there are more than one statement or one page holds", async () => {
    const many = Array.from({ length: 25_000 }, (_, i) => ({
      id: `i${i}`,
      values: { ...ITEMS[0].values, price: i, screen: i % 3 },
    }));
    const { ok } = await createShop(undefined, many);
    const { items } = await ok("POST", "/users/u/rank");
    expect(items.map(({ id }) => id)).toEqual(many.map(({ id }) => id));
    expect((await ok("POST", "/users/u/question")).question.options).toHaveLength(2);
  });

  it("are refused whole when they would take the catalog past its limit", async () => {
    const { ok, send } = await createShop(undefined, []);
    const meta = "x".repeat(LIMITS.metaBytes - 2);
    const batch = (prefix) =>
      Array.from({ length: 250 }, (_, i) => ({ ...ITEMS[0], id: prefix + i, meta }));
    for (const prefix of "aacde") await ok("POST", "/items", batch(prefix));
    expectProblem(await send("POST", "/items", batch("b")), 413);
    expect((await ok("GET", "")).itemCount).toBe(1000);
    expectProblem(await send("GET", "/items/b0"), 404);
  });
});
