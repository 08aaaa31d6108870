import { describe, expect, it } from "vitest";
import { utility } from "../../bench/simulated/world.ts";
import { ATTRIBUTES, choice, createShop, ITEMS, LINEAR } from "./service.ts";

const RANK = "/users/u/rank";

describe("rank", () => {
  it("scores by weight times value, best first, and passes meta along", async () => {
    const { ok } = await createShop(LINEAR);
    const { weights } = await ok("POST", "/users/u/answers", [choice("b", "a"), choice("c", "d")]);
    const expected = ITEMS.map(({ id, values, meta }) => ({
      id,
      meta,
      score: utility(weights, values),
      probability: expect.any(Number),
    })).sort((x, y) => y.score - x.score);
    expect((await ok("POST", RANK)).items).toEqual(expected);
    expect((await ok("POST", RANK, { limit: 2 })).items).toEqual(expected.slice(0, 2));
  });

  it("explains each score by its attributes' shares", async () => {
    const { ok } = await createShop(LINEAR);
    const { weights } = await ok("POST", "/users/u/answers", choice("b", "a"));
    const { items, average } = await ok("POST", RANK, { explain: true, limit: 3 });
    for (const { explain, score } of items) {
      expect(Object.values(explain).reduce((total, share) => total + share)).toBeCloseTo(score, 12);
    }
    expect(items.find(({ id }) => id === "b").explain.screen).toBeCloseTo(6.5 * weights.screen, 12);
    expect(average.screen).toBeCloseTo(5.5 * weights.screen, 12);
  });

  it("reports stale ids and ranks the rest, with options taken as given", async () => {
    const { ok } = await createShop();
    const cheap = { ...ITEMS[0].values, price: -50 };
    const reply = await ok("POST", RANK, {
      items: ["gone", "b", { values: cheap }, "b", { id: "d", values: ITEMS[0].values }],
    });
    expect(reply.unknown).toEqual(["gone"]);
    expect(reply.items.map(({ id, index }) => [id, index])).toEqual([
      [null, 2],
      ["d", 4],
      ["b", 1],
    ]);
    expect(await ok("POST", RANK, { items: [] })).toEqual({ items: [], unknown: [] });
  });

  it("gives an item the average for a value that it lacks, and says so", async () => {
    const { ok } = await createShop(undefined, [ITEMS[0]]);
    await ok("PUT", "", {
      attributes: [
        ...ATTRIBUTES,
        { name: "fee", type: "number", better: "lower", range: [0, 100] },
      ],
    });
    await ok(
      "POST",
      "/items",
      [80, 90].map((fee) => ({ id: `fee${fee}`, values: { ...ITEMS[0].values, fee } })),
    );
    const { items } = await ok("POST", RANK);
    expect(items.map(({ id, missing }) => [id, missing])).toEqual([
      ["fee80", undefined],
      ["a", ["fee"]],
      ["fee90", undefined],
    ]);
  });
});
