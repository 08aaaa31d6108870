import { describe, expect, it } from "vitest";
import { LIMITS } from "../../lib/limits.ts";
import { ATTRIBUTES, choice, createShop, expectProblem, ITEMS, LINEAR } from "./service.ts";

const ANSWERS = "/users/u/answers";

async function order(shop, items) {
  return (await shop.ok("POST", "/users/u/rank", { items })).items.map(({ id }) => id);
}

describe("each kind of answer", () => {
  it("a contrary choice flips its own pair", async () => {
    const shop = await createShop();
    expect(await order(shop, ["a", "b"])).toEqual(["a", "b"]);
    await shop.ok("POST", ANSWERS, { type: "choice", options: ["a", "b"], chosen: 1 });
    expect(await order(shop, ["a", "b"])).toEqual(["b", "a"]);
  });

  it("a choice among several puts its pick first", async () => {
    const shop = await createShop(LINEAR);
    await shop.ok("POST", ANSWERS, { type: "choice", options: ["a", "b", "c", "d"], chosen: 3 });
    expect((await order(shop))[0]).toBe("d");
  });

  it("a ranking is followed in full", async () => {
    const shop = await createShop(LINEAR);
    await shop.ok("POST", ANSWERS, { type: "ranking", options: ["b", "d", "a", "c"] });
    expect(await order(shop)).toEqual(["b", "d", "a", "c"]);
  });

  it("a critique prefers what came after", async () => {
    const shop = await createShop();
    await shop.ok("POST", ANSWERS, {
      type: "critique",
      before: "a",
      after: { values: ITEMS[1].values },
    });
    expect(await order(shop, ["a", "b"])).toEqual(["b", "a"]);
  });

  it("a tie levels its pair", async () => {
    const { ok } = await createShop(LINEAR);
    await ok("POST", ANSWERS, { type: "tie", options: ["a", "b"] });
    const { items } = await ok("POST", "/users/u/rank", { items: ["a", "b"] });
    expect(items[0].score).toBeCloseTo(items[1].score, 8);
  });

  it("a skip stands, and teaches nothing", async () => {
    const { ok } = await createShop();
    const { weights } = await ok("GET", "/users/u/weights");
    expect(await ok("POST", ANSWERS, { type: "skip", options: ["a", "b"] })).toMatchObject({
      answers: 1,
      weights,
    });
  });
});

describe("retries", () => {
  it("are stored once, whatever the order of their keys", async () => {
    const { ok } = await createShop();
    const reversed = Object.fromEntries(Object.entries(ITEMS[1].values).reverse());
    const first = await ok("POST", ANSWERS, choice({ values: ITEMS[1].values }, "a", "x"));
    expect(await ok("POST", ANSWERS, choice({ values: reversed }, "a", "x"))).toEqual(first);
    const again = [
      choice({ values: reversed }, "a", "x"),
      choice("c", "d", "y"),
      choice("c", "d", "y"),
    ];
    expect(await ok("POST", ANSWERS, again)).toMatchObject({
      version: 2,
      answers: 2,
      ids: ["x", "y", "y"],
    });
  });

  it("get a 409 if the body differs, and nothing of their array is stored", async () => {
    const { ok, send } = await createShop();
    await ok("POST", ANSWERS, choice("b", "a", "x"));
    expectProblem(
      await send("POST", ANSWERS, [choice("c", "d", "y"), choice("a", "b", "x")]),
      409,
      "id",
    );
    expectProblem(
      await send("POST", ANSWERS, [choice("c", "d", "y"), choice("d", "c", "y")]),
      409,
      "id",
    );
    expect(await ok("GET", "/users/u")).toEqual({ id: "u", version: 1, answers: 1 });
    expect((await ok("POST", "/users/other/answers", choice("a", "b", "x"))).answers).toBe(1);
  });

  it("succeed after their item has gone", async () => {
    const { ok, send } = await createShop();
    await ok("POST", ANSWERS, choice("b", "a", "x"));
    await ok("DELETE", "/items/b");
    expect((await ok("POST", ANSWERS, [choice("b", "a", "x"), choice("c", "d")])).answers).toBe(2);
    expectProblem(await send("POST", ANSWERS, choice("b", "c", "x")), 409, "id");
    expectProblem(await send("POST", ANSWERS, choice("b", "a", "z")), 422, "options[0]");
  });

  it("side by side are all accepted, stored once, and leave the weights of a fresh solve", async () => {
    const { ok } = await createShop();
    const answers = Array.from({ length: 30 }, (_, i) =>
      choice("abcd"[i % 4], "abcd"[(i + 1 + (i % 3)) % 4], `x${i}`),
    );
    await Promise.all([...answers, ...answers].map((answer) => ok("POST", ANSWERS, answer)));
    const state = await ok("GET", "/users/u/weights");
    expect(state).toMatchObject({ version: 30, answers: 30 });
    expect(await ok("POST", "/users/u/solve")).toMatchObject(state);
  });
});

describe("undo", () => {
  it("restores the earlier weights and question exactly", async () => {
    const { ok } = await createShop();
    const { ids: _, ...before } = await ok("POST", ANSWERS, [choice("b", "a"), choice("c", "d")]);
    const after = await ok("POST", ANSWERS, choice("c", "b"));
    expect(after.weights).not.toEqual(before.weights);
    expect(await ok("DELETE", `${ANSWERS}/${after.ids[0]}`)).toEqual({ ...before, version: 4 });
  });

  it("of an early answer leaves the weights of a user who never gave it", async () => {
    const { ok } = await createShop();
    const kept = [choice("c", "d"), choice("d", "a")];
    await ok("POST", ANSWERS, [choice("b", "a", "x"), ...kept]);
    const { weights } = await ok("POST", "/users/other/answers", kept);
    expect((await ok("DELETE", `${ANSWERS}/x`)).weights).toEqual(weights);
  });

  it("can be repeated, and a late retry does not bring the answer back", async () => {
    const { ok, send } = await createShop();
    await ok("POST", ANSWERS, choice("b", "a", "x"));
    const undone = await ok("DELETE", `${ANSWERS}/x`);
    expect(undone).toMatchObject({ version: 2, answers: 0 });
    expect(await ok("DELETE", `${ANSWERS}/x`)).toEqual(undone);
    expect(await ok("POST", ANSWERS, choice("b", "a", "x"))).toMatchObject(undone);
    expect((await ok("POST", ANSWERS, choice("b", "a", "y"))).version).toBe(3);
    expectProblem(await send("GET", `${ANSWERS}/x`), 404);
    expectProblem(await send("DELETE", `${ANSWERS}/never`), 404);
  });
});

describe("history", () => {
  it("lists the standing answers in order, with the values that were seen", async () => {
    const { ok } = await createShop();
    await ok(
      "POST",
      ANSWERS,
      ["z", "y", "x", "w"].map((id) => choice("b", "a", id)),
    );
    await ok("DELETE", `${ANSWERS}/y`);
    const first = await ok("GET", `${ANSWERS}?limit=2`);
    const rest = await ok("GET", `${ANSWERS}?cursor=${first.next}`);
    expect([...first.answers, ...rest.answers].map(({ id }) => id)).toEqual(["z", "x", "w"]);
    expect(rest.next).toBeNull();
    const seen = [ITEMS[1], ITEMS[0]].map(({ id, values }) => ({ id, values }));
    expect(first.answers[0]).toEqual({ ...choice(...seen, "z"), createdAt: expect.any(String) });
  });

  it("survives editing and deleting items", async () => {
    const { ok } = await createShop(LINEAR);
    const { weights } = await ok("POST", ANSWERS, [choice("b", "a"), choice("c", "d")]);
    const history = await ok("GET", ANSWERS);
    await ok("DELETE", "/items/b");
    await ok("POST", "/items", [
      { ...ITEMS[1], id: "a" },
      { ...ITEMS[0], id: "new" },
    ]);
    expect(await ok("POST", "/users/u/solve")).toMatchObject({ answers: 2, weights });
    expect(await ok("GET", ANSWERS)).toEqual(history);
  });

  it("survives removing, retyping and adding attributes", async () => {
    const { ok } = await createShop();
    const { weights } = await ok("POST", ANSWERS, [choice("b", "a"), choice("c", "d")]);
    const history = await ok("GET", ANSWERS);
    const changed = [
      ATTRIBUTES[0],
      { name: "wifi", type: "category", values: ["slow", "fast"] },
      { name: "brand", type: "category", values: ["zenith", "other"] },
      { name: "weight", type: "number", range: [0, 1], default: 0.5 },
    ];
    await ok("PUT", "", { attributes: changed });
    expect(await ok("GET", "/users/u/weights")).toMatchObject({
      answers: 2,
      weights: { wifi: { slow: 0, fast: 0 }, weight: 0 },
    });
    await ok("PUT", "", { attributes: ATTRIBUTES });
    expect((await ok("GET", "/users/u/weights")).weights).toEqual(weights);
    expect(await ok("GET", ANSWERS)).toEqual(history);
  });

  it("is learned from its newest answers once it is long, and keeps the older ones", async () => {
    const { ok } = await createShop();
    const newer = Array(LIMITS.historyAnswers).fill(choice("c", "d"));
    const alone = await ok("POST", "/users/other/answers", newer);
    const { weights } = await ok("POST", ANSWERS, [choice("b", "a", "old"), ...newer.slice(1)]);
    expect(weights).not.toEqual(alone.weights);
    const full = await ok("POST", ANSWERS, newer[0]);
    expect(full).toMatchObject({ answers: LIMITS.historyAnswers + 1, weights: alone.weights });
    expect((await ok("DELETE", `${ANSWERS}/${full.ids[0]}`)).weights).toEqual(weights);
  });

  it("takes an array larger than one statement, in order", async () => {
    const attributes = Array.from({ length: 100 }, (_, k) => ({
      name: `attribute${k}`,
      type: "boolean",
      default: false,
    }));
    const { ok } = await createShop({ attributes }, []);
    const option = (k) => ({ values: { [`attribute${k % 100}`]: true } });
    const answers = Array.from({ length: 500 }, (_, i) =>
      choice(option(i), option(i + 1), `x${i}`),
    );
    expect(await ok("POST", ANSWERS, answers)).toMatchObject({ version: 500, answers: 500 });
    expect((await ok("GET", `${ANSWERS}?limit=1000`)).answers.map(({ id }) => id)).toEqual(
      answers.map(({ id }) => id),
    );
  });
});

describe("solve", () => {
  it("reports the margin and the contradicted answers", async () => {
    const { ok } = await createShop(LINEAR);
    expect(await ok("POST", "/users/u/solve")).toMatchObject({ margin: null, contradicted: [] });
    await ok("POST", ANSWERS, [choice("b", "a"), choice("b", "a")]);
    const [b, a] = (await ok("POST", "/users/u/rank", { items: ["a", "b"] })).items;
    const lead = b.score - a.score;
    expect(await ok("POST", "/users/u/solve")).toMatchObject({
      margin: expect.closeTo(lead, 9),
      contradicted: [],
      verified: true,
    });
    await ok("POST", ANSWERS, [choice("a", "b", "slip"), choice("b", "a"), choice("b", "a")]);
    expect(await ok("POST", "/users/u/solve")).toMatchObject({
      margin: expect.closeTo(-lead, 9),
      contradicted: ["slip"],
    });
  });
});

describe("users", () => {
  it("are listed once they answer, and can be erased", async () => {
    const { ok } = await createShop();
    const fresh = await ok("GET", "/users/u/weights");
    expect(await ok("GET", "/users")).toEqual({ users: [], next: null });
    for (const user of ["u", "v"])
      await ok("POST", `/users/${user}/answers`, choice("b", "a", "x"));
    await ok("DELETE", "/users/u");
    expect((await ok("GET", "/users")).users).toEqual([{ id: "v", version: 1, answers: 1 }]);
    expect(await ok("GET", "/users/u/weights")).toEqual(fresh);
    expect((await ok("GET", ANSWERS)).answers).toEqual([]);
  });
});
