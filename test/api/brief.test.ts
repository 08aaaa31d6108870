import { describe, expect, it } from "vitest";
import { choice, createShop, expectProblem } from "./service.ts";

const NAMES = [
  "price",
  "battery",
  "weight",
  "screen",
  "storage",
  "camera",
  "warranty",
  "importance",
];
const attributes = NAMES.map((name) => ({ name, type: "number", range: [0, 977] }));
const items = Array.from({ length: 50 }, (_, k) => ({
  id: `phone-${k}`,
  values: Object.fromEntries(
    NAMES.map((name, column) => [name, (k * k * (column + 3) + column) % 977]),
  ),
  meta: { picture: `https://pictures.example/${k}.png` },
}));
const MINIMAL = { headers: { Prefer: "return=minimal" } };
const bytesOf = ({ body }) => JSON.stringify(body).length;

describe("Prefer: return=minimal", () => {
  it("keeps each reply of an 8-attribute question loop under 512 bytes", async () => {
    const { send, ok } = await createShop({ attributes, learner: "bayesian" }, items);
    let reply = await send("POST", "/users/u/question", {}, MINIMAL);
    for (let step = 0; step < 10; step++) {
      expect(bytesOf(reply)).toBeLessThan(512);
      const [first, second] = reply.body.question.options;
      reply = await send("POST", "/users/u/answers", choice(first, second), MINIMAL);
    }
    expect(reply.headers.get("Preference-Applied")).toBe("return=minimal");
    const { weights } = await ok("GET", "/users/u/weights");
    for (const name of NAMES) expect(reply.body.weights[name] / weights[name]).toBeCloseTo(1, 4);
    expect(bytesOf(await send("POST", "/users/u/rank", { limit: 10 }, MINIMAL))).toBeLessThan(512);
    const brief = await send("GET", "/users/u/weights", undefined, MINIMAL);
    expect([bytesOf(brief) < 512, brief.headers.get("Vary")]).toEqual([true, "Prefer"]);
  });

  it("leaves whole an option that no id stands for", async () => {
    const { send } = await createShop({ attributes }, []);
    const options = [1 / 3, 700].map((value) => ({
      values: Object.fromEntries(NAMES.map((name, k) => [name, k % 2 ? value : 900 - value])),
    }));
    const { question } = (await send("POST", "/users/u/question", { items: options }, MINIMAL))
      .body;
    expect(question.options).toEqual(expect.arrayContaining(options));
    const named = options.map((option, id) => ({ ...option, id: String(id) }));
    const { body } = await send("POST", "/users/u/question", { items: named }, MINIMAL);
    expect(body.question.options).toEqual(expect.arrayContaining(named));
    const { items: ranked } = (await send("POST", "/users/u/rank", { items: options }, MINIMAL))
      .body;
    expect(ranked.map(({ index }) => index).sort()).toEqual([0, 1]);
  });
});

describe("?fields=", () => {
  it("keeps the fields that it names, through arrays and names", async () => {
    const { send, ok } = await createShop({ attributes }, items);
    const path = "/users/u/answers?fields=done,question.options.id,weights.price";
    const reply = await send("POST", path, choice("phone-1", "phone-2"));
    const option = { id: expect.any(String) };
    expect(reply.body).toEqual({
      done: false,
      weights: { price: expect.any(Number) },
      question: { options: [option, option] },
    });
    expect(
      Object.keys((await ok("GET", "/users/u/weights?fields=weights,weights.price")).weights),
    ).toEqual(NAMES);
    const { items: ranked } = await ok(
      "POST",
      "/users/u/rank?fields=items.meta",
      { limit: 1 },
      MINIMAL,
    );
    expect(ranked).toEqual([{ meta: { picture: expect.any(String) } }]);
  });

  it("refuses a field that the reply lacks before anything is stored", async () => {
    const shop = await createShop();
    const reply = await shop.send(
      "POST",
      "/users/u/answers?fields=question.option",
      choice("a", "b"),
    );
    expectProblem(reply, 422, "fields");
    expect([reply.body.detail.includes('"options"'), await shop.billed()]).toEqual([true, 0]);
  });
});
