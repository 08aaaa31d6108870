import * as fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { moveSlider, RatherError, rankItems, sliderWeights } from "../../lib/client/index.ts";
import { memoryStorage } from "../../lib/client/storage.ts";
import { connect, direct, idsOf, offline } from "./device.ts";
import { ATTRIBUTES, admin, choice, createShop, ITEMS } from "./service.ts";

afterEach(() => vi.useRealTimers());

describe("the queue", () => {
  it("hands over only the answer that is refused", async () => {
    const shop = await createShop();
    const [storage, onRefused] = [memoryStorage(), vi.fn()];
    const before = connect({ key: shop.key, fetch: offline, storage }).user("m", "u");
    for (const each of [choice("a", "b", "1"), choice("a", "gone", "2"), choice("c", "b", "3")])
      expect(await before.answer(each)).toBeUndefined();
    const user = connect({ key: shop.key, storage, onRefused }).user("m", "u");
    expect((await user.flush()).answers).toBe(2);
    expect(onRefused.mock.calls).toMatchObject([[{ status: 422 }, { answer: { id: "2" } }]]);
    await expect(user.answer(choice("a", "gone"))).rejects.toMatchObject({
      problem: { field: "options[1]" },
    });
    await expect(user.undo("..")).rejects.toThrow(TypeError);
    expect([await user.pending(), await idsOf(shop), onRefused.mock.calls.length]).toEqual([
      [],
      ["1", "3"],
      1,
    ]);
  });

  it("keeps an answer that meets the cap", async () => {
    const shop = await createShop();
    await admin("PATCH", `/projects/${shop.id}`, { monthlyCap: 0 });
    const user = connect({ key: shop.key }).user("m", "u");
    await expect(user.answer(choice("a", "b"))).rejects.toMatchObject({ status: 402 });
    await admin("PATCH", `/projects/${shop.id}`, { monthlyCap: null });
    expect((await user.flush()).answers).toBe(1);
  });

  it.each(["at once", "after a read", "after another call", "after a restart"])(
    "does not bring back what was said before an erasure, when flushed %s",
    async (when) => {
      const shop = await createShop();
      let fetch = direct;
      const [storage, onRefused] = [memoryStorage(), vi.fn()];
      const start = () =>
        connect({
          token: () => shop.token("u"),
          fetch: (...all) => fetch(...all),
          storage,
          onRefused,
        });
      let client = start();
      await client.user("m", "u").answer(choice("a", "b"));
      fetch = offline;
      await client.user("m", "u").answer(choice("c", "b", "before"));
      await shop.ok("DELETE", "/users/u");
      fetch = direct;
      if (when === "after a restart") client = start();
      const user = client.user("m", "u");
      if (when === "after a read") expect((await user.weights()).answers).toBe(0);
      if (when === "after another call")
        await client.call("GET /v1/models/{model}/users/{user}", {
          path: { model: "m", user: "u" },
        });
      await user.flush();
      expect(onRefused.mock.calls).toMatchObject([
        [{ problem: { erased: true } }, { answer: { id: "before" } }],
      ]);
      await user.answer(choice("d", "b", "after"));
      expect(await idsOf(shop)).toEqual(["after"]);
      await user.erase();
      expect([await idsOf(shop), (await user.answer(choice("d", "b"))).answers]).toEqual([[], 1]);
    },
  );

  it("delivers through a storage that is full or damaged", async () => {
    const shop = await createShop();
    const kept = new Map([
      ["rather/m/u/entry/0", "{bad"],
      ["rather/m/u/state", "{bad"],
    ]);
    let [fetch, isFull] = [offline, false];
    const storage = {
      getItem: (key) => kept.get(key),
      setItem: async (key, value) =>
        isFull ? Promise.reject(new Error("Full")) : kept.set(key, value),
      removeItem: (key) => kept.delete(key),
      getAllKeys: () => [...kept.keys()],
    };
    const user = connect({ key: shop.key, fetch: (...all) => fetch(...all), storage }).user(
      "m",
      "u",
    );
    await user.answer(choice("a", "b", "1"));
    isFull = true;
    await expect(user.answer(choice("c", "b", "not kept"))).rejects.toBeInstanceOf(RatherError);
    fetch = direct;
    await user.answer(choice("d", "b", "2"));
    expect([await idsOf(shop), (await user.weights()).answers, kept.size]).toEqual([
      ["1", "2"],
      2,
      0,
    ]);
  });

  it("takes no empty reply for an acknowledgement", async () => {
    const user = connect({ fetch: async () => new Response() }).user("m", "u");
    await user.answer(choice("a", "b"));
    expect(await user.pending()).toHaveLength(1);
  });
});

describe("requests", () => {
  it("share one new token when the old one expires, and stop if that is refused too", async () => {
    const shop = await createShop();
    const token = vi.fn(() => shop.token("u", { expiresIn: 5 }));
    const user = connect({ token }).user("m", "u");
    await user.question();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 6000 });
    await Promise.all([user.rank(), user.question(), user.sliders()]);
    expect(token).toHaveBeenCalledTimes(2);
    const wrong = vi.fn(() => "a.b.c");
    await expect(connect({ token: wrong }).user("m", "u").rank()).rejects.toBeInstanceOf(
      RatherError,
    );
    expect(wrong).toHaveBeenCalledTimes(2);
  });

  it("have a token for each user, and get over a `token` that hangs or gives rubbish", async () => {
    const shop = await createShop();
    const faults = [new Promise(() => {}), "<html>\nBad gateway"];
    const token = ({ user }) => faults.shift() ?? shop.token(user);
    const client = connect({ token, timeout: 1000 });
    for (const user of ["guest", "member"])
      expect((await client.user("m", user).answer(choice("a", "b"))).answers).toBe(1);
  });

  it("use the ETag, and fall back on the last weights", async () => {
    const shop = await createShop();
    const statuses = [];
    let isOnline = true;
    const fetch = async (...all) => {
      const response = await (isOnline ? direct(...all) : offline());
      statuses.push(response.status);
      return response;
    };
    const user = connect({ key: shop.key, fetch }).user("m", "u");
    const first = await user.weights();
    expect(await user.weights()).toEqual(first);
    await shop.ok("POST", "/users/u/answers", choice("b", "a"));
    const second = await user.weights();
    isOnline = false;
    expect(await user.weights()).toEqual(second);
    expect([second.answers, statuses]).toEqual([1, [200, 304, 200]]);
  });

  it("carry the newest bookmark of each database, whatever order the replies came in", async () => {
    const replies = ["DB:0002,DB_1:0005", "DB:0003,DB_1:0004", ""];
    const fetch = vi.fn(async () =>
      Response.json({}, { headers: { "Rather-Bookmark": replies.shift() } }),
    );
    const client = connect({ fetch, replicas: true });
    for (const _ of [1, 2, 3]) await client.call("GET /v1/usage");
    expect(fetch.mock.calls.map(([, { headers }]) => headers["Rather-Bookmark"])).toEqual([
      undefined,
      "DB:0002,DB_1:0005",
      "DB:0003,DB_1:0005",
    ]);
  });

  it("count once when their reply is lost, and give up on a try that hangs", async () => {
    const shop = await createShop();
    let tries = 0;
    const fetch = async (target, init) => {
      const response = await direct(target, { ...init, signal: undefined });
      if (tries++ % 2 === 1) return response;
      return new Promise((_, reject) =>
        init.signal.aborted ? reject() : init.signal.addEventListener("abort", reject),
      );
    };
    const client = connect({ key: shop.key, fetch, timeout: 20 });
    await client.call("POST /v1/keys");
    const path = { model: "m", user: "a/b?c" };
    const body = [choice("a", "b"), choice("c", "b")];
    expect(
      (await client.call("POST /v1/models/{model}/users/{user}/answers", { path, body })).answers,
    ).toBe(2);
    expect((await client.call("GET /v1/keys")).keys).toHaveLength(2);
  });
});

describe("items that pass the limit on a body", () => {
  const meta = "€".repeat(4000);
  const items = Array.from({ length: 400 }, (_, id) => ({ ...ITEMS[0], id: String(id), meta }));

  async function openShop(fetch = direct) {
    const shop = await createShop();
    const { call } = connect({ key: shop.key, fetch, retries: 0 });
    const upload = (body) => call("POST /v1/models/{model}/items", { path: { model: "m" }, body });
    return { upload, added: async () => (await shop.ok("GET", "")).itemCount - ITEMS.length };
  }

  it("are sent in parts", async () => {
    const { upload } = await openShop();
    expect(await upload([...items, ITEMS[0]])).toEqual({ created: 400, updated: 1, total: 404 });
  });

  it.each([
    [{ id: "x", values: { price: "dear" } }, "[400].values.price", "must be"],
    [items[3], "[400].id", '"3" is also the id of item [3]'],
    [items[399], "[400].id", '"399" is also the id of item [399]'],
  ])("are all refused for one that is faulty, by its place: %#", async (item, field, reason) => {
    const { upload, added } = await openShop();
    await expect(upload([...items, item])).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining(`${field}: ${reason}`),
      problem: { field },
    });
    expect(await added()).toBe(0);
  });

  it.each([
    ["gets no reply", offline, "the next 200 may be"],
    ["is refused", (target, init) => direct(target, { ...init, body: "{}" }), "the rest are not"],
  ])("say how many are stored when the second part %s", async (_, fail, rest) => {
    let writes = 0;
    const { upload, added } = await openShop((target, init) =>
      (target.includes("dryRun") || writes++ === 0 ? direct : fail)(target, init),
    );
    await expect(upload(items)).rejects.toMatchObject({
      message: expect.stringContaining(`The first 200 items are stored, and ${rest}.`),
      stored: 200,
    });
    expect(await added()).toBe(200);
  });
});

describe("on the device", () => {
  const model = {
    learner: "bayesian",
    contexts: [{ name: "place", values: ["home", "away"] }],
    attributes: [
      { ...ATTRIBUTES[0], default: 300 },
      { ...ATTRIBUTES[1], by: "place" },
      { ...ATTRIBUTES[2], default: false },
      { ...ATTRIBUTES[3], by: "place", default: "zenith" },
      { name: "constructor", type: "number", range: [0, 1], default: 0 },
    ],
  };
  const values = fc.record(
    {
      price: fc.nat(1000),
      screen: fc.nat(9),
      wifi: fc.boolean(),
      brand: fc.constantFrom("acme", "zenith"),
    },
    { requiredKeys: ["screen"] },
  );
  const items = fc.array(
    fc.record({ values, missing: fc.subarray(["price", "brand"], { maxLength: 1 }) }),
    { minLength: 1 },
  );
  const context = fc.constantFrom({ place: "home" }, { place: { away: 0.66, home: 0.33 } });
  const scoresOf = (ranked) => Object.fromEntries(ranked.map(({ id, score }) => [id, score]));
  const closeTo = (scores) =>
    Object.fromEntries(
      Object.entries(scores).map(([id, score]) => [id, expect.closeTo(score, 10)]),
    );

  it("scores are the service's, with contexts, defaults and gaps, and while a slider is dragged", async () => {
    const property = fc.asyncProperty(items, context, fc.nat(100), async (drawn, context, to) => {
      const catalog = drawn.map((item, id) => ({ ...item, id: String(id) }));
      const user = connect({ key: (await createShop(model, catalog)).key }).user("m", "u");
      const state = await user.answer({
        ...choice({ values: ITEMS[1].values }, { values: ITEMS[0].values }),
        context: { place: "away" },
      });
      expect(scoresOf(await user.rankOnDevice(catalog, context))).toEqual(
        closeTo(scoresOf((await user.rank({ context })).items)),
      );

      const sliders = await user.sliders({ context });
      const positions = moveSlider(
        sliders.positions,
        sliders.matrix,
        sliders.attributes.indexOf("price"),
        to,
      );
      const dragged = rankItems(
        { ...state, weights: sliderWeights(sliders, positions) },
        catalog,
        context,
      );
      const moved = await user.answer({ type: "slider", attribute: "price", to, context });
      expect(positions).toEqual(moved.positions);
      expect(scoresOf(dragged)).toEqual(closeTo(scoresOf(moved.ranking)));
    });
    await fc.assert(property, { seed: 7, numRuns: 30 });
  });
});
