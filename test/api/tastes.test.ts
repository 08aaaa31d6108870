import { expect, it } from "vitest";
import { seededRandom } from "../../lib/math/random.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { choose, drawRouteStudy, repeat, SHOP } from "../lib/people.ts";
import { CSV, createShop, expectProblem } from "./service.ts";

it("an item at 49,900 spoils nothing while it is there, and leaves no trace", async () => {
  const { attributes, items } = SHOP;
  const { ok } = await createShop({ attributes }, items);
  const taste = ({ price, quality }) => quality / 10 - price / 800;
  await ok(
    "POST",
    "/users/u/answers",
    repeat(12, (at) => choose(taste, items.slice(2 * at, 2 * at + 2))),
  );
  const read = async () => ({
    scales: (await ok("GET", "")).scales,
    newcomer: await ok("GET", "/users/new/weights"),
    top: (await ok("POST", "/users/u/rank", { limit: 5 })).items.map(({ id }) => id),
  });
  const before = await read();
  await ok("POST", "/items", [{ id: "odd", values: { price: 49_900, quality: 5, rooms: 2 } }]);
  const during = await read();
  expect(during).toMatchObject({ top: before.top, newcomer: { done: false } });
  expect(during.scales.attributes.price).toEqual(before.scales.attributes.price);
  await ok("DELETE", "/items/odd");
  expect(await read()).toEqual(before);
  forgetAll();
  expect(await read()).toEqual(before);
});

it("tunes a device that has no items", async () => {
  const bass = { name: "bass", type: "number", range: [-12, 12], step: 2 };
  const { ok, send } = await createShop(
    { attributes: [bass, { name: "wide", type: "boolean" }] },
    [],
  );
  const next = { where: { bass: { lte: 8 } } };
  let { question } = await ok("POST", "/users/u/question", next);
  for (let asked = 0; asked < 12; asked++) {
    for (const { values } of question.options) expect(values.bass).toBeLessThanOrEqual(8);
    const answer = choose(({ bass, wide }) => 3 * wide - Math.abs(bass + 4), question.options);
    ({ question } = await ok("POST", "/users/u/answers", { ...answer, next }));
  }
  forgetAll();
  expect(await ok("POST", "/users/u/best")).toEqual({ values: { bass: -4, wide: true } });
  const near = { values: { bass: 6 }, within: 0.1 };
  expect((await ok("POST", "/users/u/best", { near })).values.bass).toBe(4);
  expectProblem(await send("POST", "/users/u/best", { where: { bass: 3 } }), 422, "where.bass");
});

it("asks a newcomer about a study that was imported with no catalog", async () => {
  const { ok } = await createShop();
  await ok("DELETE", "");
  await ok("POST", "/answers?createModel=true", drawRouteStudy(30, seededRandom("routes")), CSV);
  const { attributes } = await ok("GET", "");
  const { questions } = await ok("POST", "/users/new/question", { count: 5 });
  expect(questions).toHaveLength(5);
  for (const { values } of questions.flatMap(({ options }) => options))
    for (const { name, range } of attributes) {
      expect(Number.isInteger(values[name])).toBe(true);
      expect(values[name]).toBeGreaterThanOrEqual(range[0]);
      expect(values[name]).toBeLessThanOrEqual(range[1]);
    }
  // Everyone wants less of all four, so a pair teaches nothing unless each route wins somewhere.
  for (const { options } of questions) {
    const gaps = attributes.map(({ name }) => options[0].values[name] - options[1].values[name]);
    expect([gaps.some((gap) => gap < 0), gaps.some((gap) => gap > 0)]).toEqual([true, true]);
    // Nor is a trip of no time and no fare worth asking about.
    for (const { values } of options)
      expect(attributes.filter(({ name, range }) => values[name] === range[0]).length).toBeLessThan(
        3,
      );
  }
  const answer = { type: "choice", options: questions[0].options, chosen: 0 };
  expect((await ok("POST", "/users/new/answers", answer)).question.options).toHaveLength(2);
});
