// Likes, ratings, clicks and strengths: through the service, on the example marketplace.
import { describe, expect, it } from "vitest";
import { flats } from "../../examples/flats.ts";
import { choice, createShop, expectProblem } from "./service.ts";

const [a, b, c] = flats.items.map(({ id }) => id);
const KINDS = {
  like: { type: "like", item: a },
  dislike: { type: "dislike", item: b },
  rating: { type: "rating", item: a, value: 9, scale: [0, 10] },
  click: { type: "click", options: [b, a, c], chosen: 1 },
  strong: { ...choice(a, b), strength: "strong" },
  slight: { ...choice(a, b), strength: "slight" },
};

const open = (more = {}) => createShop({ ...flats.model, ...more }, flats.items);
const learned = ({ weights, curves, appeal, threshold }) => ({
  weights,
  curves,
  appeal,
  threshold,
});

async function lead(shop, user, first = a, second = b, context = undefined) {
  const { items } = await shop.ok("POST", `/users/${user}/rank`, {
    items: [first, second],
    context,
  });
  const score = (wanted) => items.find(({ id }) => id === wanted).score;
  return score(first) - score(second);
}

describe.each(["bayesian", "max-margin"])("with the %s learner", (learner) => {
  it("each kind is stored and billed once, and is undone exactly", async () => {
    const shop = await open({ learner });
    for (const [user, kind] of Object.entries(KINDS)) {
      const path = `/users/${user}/answers`;
      const before = await shop.ok("POST", path, choice(c, "flat-9"));
      const first = await shop.ok("POST", path, { ...kind, id: "x" });
      expect(await shop.ok("POST", path, { ...kind, id: "x" })).toEqual(first);
      expect(await shop.ok("GET", `${path}/x`)).toMatchObject({ type: kind.type });
      expectProblem(await shop.send("POST", path, { ...choice(b, c), id: "x" }), 409, "id");
      const undone = await shop.ok("DELETE", `${path}/x`);
      expect([learned(undone), undone.question]).toEqual([learned(before), before.question]);
    }
    expect(await shop.billed()).toBe(2 * Object.keys(KINDS).length);
  });

  it("each kind, alone or mixed with the others, teaches a taste for a tag", async () => {
    const shop = await open({ learner });
    const has = ({ values }) => values.amenities.includes("balcony");
    const [good, bad] = [flats.items.filter(has), flats.items.filter((item) => !has(item))];
    const teachers = {
      swipes: (up, down) => [
        { type: "like", item: up },
        { type: "dislike", item: down },
      ],
      stars: (up, down) => [
        { type: "rating", item: up, value: 5 },
        { type: "rating", item: down, value: 2 },
      ],
      clicks: (up, down) => [{ type: "click", options: [down, up], chosen: 1 }],
      strengths: (up, down) => [{ ...choice(up, down), strength: "strong" }],
    };
    const all = Object.values(teachers);
    const mixed = (up, down, turn) => all[turn % all.length](up, down);
    for (const [user, teach] of Object.entries({ ...teachers, mixed })) {
      const answers = good.slice(0, 24).flatMap(({ id }, turn) => teach(id, bad[turn].id, turn));
      await shop.ok("POST", `/users/${user}/answers`, answers);
      const request = { unseen: true, limit: 10, values: true };
      const { items } = await shop.ok("POST", `/users/${user}/rank`, request);
      expect(items.filter(has).length, user).toBeGreaterThanOrEqual(8);
    }
  });

  it("a like counts in its own context", async () => {
    const model = {
      learner,
      contexts: [{ name: "time", values: ["day", "night"] }],
      attributes: [{ name: "loud", type: "boolean", by: "time" }],
    };
    const items = [0, 1, 2, 3, 4, 5].map((k) => ({ id: `i${k}`, values: { loud: k % 2 === 0 } }));
    const shop = await createShop(model, items);
    const answers = ["day", "night"].flatMap((time) =>
      items.slice(2).map(({ id, values }) => ({
        type: values.loud === (time === "day") ? "like" : "dislike",
        item: id,
        context: { time },
      })),
    );
    await shop.ok("POST", "/users/u/answers", answers);
    expect(await lead(shop, "u", "i0", "i1", { time: "day" })).toBeGreaterThan(0);
    expect(await lead(shop, "u", "i0", "i1", { time: "night" })).toBeLessThan(0);
    expectProblem(
      await shop.send("POST", "/users/u/answers", { type: "like", item: "i0" }),
      422,
      "context.time",
    );
  });
});

it("a strong choice opens a wider gap than a slight one", async () => {
  const shop = await open();
  for (const user of ["strong", "slight"])
    await shop.ok("POST", `/users/${user}/answers`, KINDS[user]);
  expect(await lead(shop, "strong")).toBeGreaterThan(await lead(shop, "slight"));
});

it("a rating means the same on any scale", async () => {
  const shop = await open();
  const rate = (user, high, low, scale?) =>
    shop.ok("POST", `/users/${user}/answers`, [
      { type: "rating", item: a, value: high, scale },
      { type: "rating", item: b, value: low, scale },
    ]);
  expect(learned(await rate("percent", 100, 25, [0, 100]))).toEqual(
    learned(await rate("stars", 5, 2)),
  );
});

it("a click says more against what was above it than against what was far below", async () => {
  const twins = Array.from({ length: 50 }, (_, k) => ({ id: `i${k}` }));
  const shop = await createShop({ attributes: [] }, twins);
  const { appeal } = await shop.ok("POST", "/users/u/answers", {
    type: "click",
    options: twins,
    chosen: 1,
  });
  expect(appeal.i1).toBeGreaterThan(0);
  expect(appeal.i0).toBeLessThan(appeal.i3 ?? 0);
  expect(appeal.i49 ?? 0).toBeCloseTo(0);
});

it("refuses a wrong one, naming the field, and stores nothing", async () => {
  const shop = await open();
  const wrong = [
    [{ type: "like", item: "gone" }, "item"],
    [{ type: "like" }, "item"],
    [{ type: "like", item: { id: "own", values: { rnet: 900, area: 50 } } }, "item.values.rnet"],
    [{ ...KINDS.like, next: { where: { amenities: ["lift"] } } }, "next.where.amenities"],
    [{ type: "rating", item: a, value: 6 }, "value"],
    [{ type: "rating", item: a, value: 3, scale: [5, 1] }, "scale"],
    [{ type: "click", options: [a, b], chosen: 2 }, "chosen"],
    [{ type: "click", options: [a, b, a], chosen: 0 }, "options[2]"],
    [{ type: "click", options: flats.items.slice(0, 51), chosen: 0 }, "options"],
    [{ ...choice(a, b), strength: "huge" }, "strength"],
    [{ ...KINDS.like, next: { where: { rnet: 1 } } }, "next.where.rnet"],
  ];
  for (const [answer, field] of wrong)
    expectProblem(await shop.send("POST", "/users/u/answers", answer), 422, field);
  expect(await shop.billed()).toBe(0);
});

it.each(["like", "rating", "click"])(
  "everyone's %ss give items an appeal for a newcomer",
  async (type) => {
    const items = Array.from({ length: 8 }, (_, k) => ({ id: `i${k}`, values: { size: k % 2 } }));
    const shop = await createShop({ attributes: [{ name: "size", type: "number" }] }, items);
    for (let user = 0; user < 24; user++) {
      const others = items.map(({ id }) => id).filter((id, k) => id !== "i5" && (k + user) % 3 > 0);
      const answers = {
        like: [{ type, item: "i5" }, ...others.map((item) => ({ type: "dislike", item }))],
        rating: [
          { type, item: "i5", value: 5 },
          ...others.map((item) => ({ type, item, value: 2 })),
        ],
        click: others.map((other) => ({ type, options: [other, "i5"], chosen: 1 })),
      };
      await shop.ok("POST", `/users/u${user}/answers`, answers[type]);
    }
    await shop.ok("POST", "/population");
    await shop.ok("POST", "/items", [{ id: "new", values: { size: 1 } }]);
    const { items: ranked } = await shop.ok("POST", "/users/newcomer/rank", { explain: true });
    expect(ranked[0].id).toBe("i5");
    expect(ranked[0].standsOut[0]).toBe("appeal");
    expect(ranked[0].explain.size + ranked[0].explain.appeal).toBeCloseTo(ranked[0].score, 9);
    expect(ranked.find(({ id }) => id === "new").explain.appeal).toBe(0);
  },
);

describe("an option that was served", () => {
  const changes = {
    "gains an attribute": (shop) =>
      shop.ok("PUT", "", {
        attributes: [...flats.model.attributes, { name: "floor", type: "number" }],
      }),
    "loses an attribute": (shop) =>
      shop.ok("PUT", "", { attributes: flats.model.attributes.slice(1) }),
    "swaps one for another": (shop) =>
      shop.ok("PUT", "", {
        attributes: flats.model.attributes.with(0, { name: "floor", type: "number" }),
      }),
    "loses the item": (shop, options) =>
      shop.ok("PATCH", "/items", { delete: options.map(({ id }) => id) }),
  };

  it.each(Object.keys(changes))("can be answered after the model %s", async (change) => {
    const shop = await open();
    const { options } = (await shop.ok("POST", "/users/u/question", {})).question;
    await changes[change](shop, options);
    const answers = [
      { type: "choice", options, chosen: 0 },
      { type: "like", item: options[0] },
    ];
    expect((await shop.ok("POST", "/users/u/answers", answers)).answers).toBe(2);
    const logged = (await shop.ok("GET", "/users/u/answers")).answers;
    expect(logged[1].item.values.area).toBe(options[0].values.area);
  });
});

it("return=minimal keeps attributes that are named like its own fields", async () => {
  const names = ["index", "meta", "probability"];
  const valuesOf = (k) => Object.fromEntries(names.map((name, at) => [name, (k * (at + 2)) % 5]));
  const items = [1, 2, 3].map((k) => ({ id: `i${k}`, values: valuesOf(k) }));
  const shop = await createShop(
    { attributes: names.map((name) => ({ name, type: "number" })) },
    items,
  );
  const minimal = (path, body?) =>
    shop.ok("POST", `/users/u/${path}`, body, { headers: { Prefer: "return=minimal" } });
  const { weights } = await minimal("answers", choice("i1", "i2"));
  const { importanceRange } = await minimal("solve");
  const {
    items: [top],
    average,
  } = await minimal("rank", { explain: true, values: true });
  for (const named of [
    weights,
    importanceRange,
    top.explain,
    top.values,
    average,
    (await minimal("best", {})).values,
  ])
    expect(Object.keys(named)).toEqual(expect.arrayContaining(names));
  expect(top).not.toHaveProperty("probability");
});
