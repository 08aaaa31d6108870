// The ways in which a client could lose an answer, or show what is no longer true.
import { describe, expect, it, vi } from "vitest";
import { memoryStorage } from "../../lib/client/storage.ts";
import {
  breakable,
  connect,
  direct,
  idsOf,
  mapStorage,
  offline,
  switchedNetwork,
} from "./device.ts";
import { choice, createShop, ITEMS } from "./service.ts";

describe("a refused answer", () => {
  async function queueBadAnswer() {
    const [shop, storage] = [await createShop(), mapStorage()];
    const before = connect({ key: shop.key, fetch: offline, storage }).user("m", "u");
    for (const each of [choice("a", "gone", "bad"), choice("c", "b", "good")])
      await before.answer(each);
    return {
      shop,
      start: (onRefused?) => connect({ key: shop.key, storage, onRefused }).user("m", "u"),
    };
  }

  it("fails one flush, holds nothing up, and stays across restarts until it is dismissed", async () => {
    const { shop, start } = await queueBadAnswer();
    const user = start();
    await expect(user.flush()).rejects.toMatchObject({ status: 422 });
    expect([await user.flush(), await user.pending(), await idsOf(shop)]).toEqual([
      undefined,
      [],
      ["good"],
    ]);
    const refused = await start().refused();
    expect(refused).toMatchObject([
      {
        action: { answer: choice("a", "gone", "bad") },
        error: { status: 422, problem: { field: "options[1]" } },
      },
    ]);
    await refused[0].dismiss();
    expect(await start().refused()).toEqual([]);
  });

  it("stays if `onRefused` throws", async () => {
    const { shop, start } = await queueBadAnswer();
    await start(() => Promise.reject(new Error("No screen to show it on."))).flush();
    expect([(await start().refused()).length, await idsOf(shop)]).toEqual([1, ["good"]]);
  });

  it("can be mended and sent again by `onRefused`", async () => {
    const { shop, start } = await queueBadAnswer();
    const user = start((_, { answer }) => user.answer({ ...answer, options: ["a", "b"] }));
    await user.flush();
    await expect.poll(() => user.refused()).toEqual([]);
    expect(await idsOf(shop)).toEqual(["good", "bad"]);
  });

  it("goes when the user is erased from this device", async () => {
    const user = (await queueBadAnswer()).start();
    await user.answer(choice("d", "b"));
    expect(await user.refused()).toHaveLength(1);
    await user.erase();
    expect([await user.refused(), await user.flush()]).toEqual([[], undefined]);
  });
});

describe("an answer with the bare ids of a fetched question", () => {
  const idsIn = ({ options }) => options.map(({ id }) => id);

  it("keeps the values that were served, though its items changed or went while it waited", async () => {
    const [shop, storage] = [await createShop(), mapStorage()];
    const start = (fetch) => connect({ key: shop.key, fetch, storage }).user("m", "u");
    const { questions } = await start(direct).question({ count: 3 });
    const user = start(offline);
    for (const each of questions)
      await user.answer({ type: "ranking", options: idsIn(each).reverse() });
    const [gone, changed] = questions[0].options;
    await shop.ok("DELETE", `/items/${gone.id}`);
    await shop.ok("POST", "/items", [{ ...changed, values: { ...changed.values, price: 899 } }]);
    await start(direct).flush();
    const { answers } = await shop.ok("GET", "/users/u/answers");
    expect(answers.map(({ options }) => options.reverse())).toEqual(
      questions.map(({ options }) => options.map(({ id, values }) => ({ id, values }))),
    );
  });

  it("counts once when the app sends it again, from before or after the question was fetched", async () => {
    const shop = await createShop(undefined, ITEMS.slice(0, 2));
    const user = connect({ key: shop.key }).user("m", "u");
    const { question } = await user.question();
    await shop.ok("POST", "/users/u/answers", choice(...idsIn(question), "first"));
    for (const id of ["first", "second", "second"])
      await user.answer(choice(...idsIn(question), id));
    expect([await idsOf(shop), await shop.billed()]).toEqual([["first", "second"], 2]);
  });
});

it.each([200, 400, 409])(
  "a proxy's own JSON reply, with status %i, is not the service's",
  async (status) => {
    const shop = await createShop();
    let fetch = async () =>
      Response.json({ status, detail: "Pay first." }, { status, headers: { "X-Request-Id": "1" } });
    const user = connect({ key: shop.key, fetch: (...all) => fetch(...all) }).user("m", "u");
    expect(await user.answer(choice("a", "b", "1"))).toBeUndefined();
    await expect(user.weights()).rejects.toMatchObject({ status: 0 });
    fetch = direct;
    await user.flush();
    expect(await idsOf(shop)).toEqual(["1"]);
  },
);

it("a long `retryAfter` leaves the answer queued, and is not waited for", async () => {
  const headers = { "Server-Timing": "d1;dur=0" };
  const fetch = vi.fn(async () => Response.json({ retryAfter: 3600 }, { status: 429, headers }));
  const user = connect({ key: "k", fetch }).user("m", "u");
  await user.answer(choice("a", "b"));
  expect([fetch.mock.calls.length, (await user.pending()).length]).toEqual([1, 1]);
}, 5000);

describe("the storage", () => {
  it("is by default one for all the handles of a client", async () => {
    const [shop, network] = [await createShop(), switchedNetwork()];
    const client = connect({ key: shop.key, fetch: network.fetch });
    network.isUp = false;
    await client.user("m", "u").answer(choice("a", "b", "1"));
    network.isUp = true;
    await client.user("m", "u").flush();
    expect(await idsOf(shop)).toEqual(["1"]);
  });

  it("forgets, by default, the oldest weights of a server's many users, but no queue", async () => {
    const storage = memoryStorage();
    const user = connect({ fetch: offline, retries: 0, storage }).user("m", "u");
    await user.answer(choice("a", "b"));
    for (let index = 0; index < 5000; index++) storage.setItem(`rather/m/${index}/state`, "{}");
    expect([0, 4999].map((index) => storage.getItem(`rather/m/${index}/state`))).toEqual([
      undefined,
      "{}",
    ]);
    expect(await user.pending()).toHaveLength(1);
  });

  const breakages = ["getItem", "setItem", "removeItem", "getAllKeys", "Item|Keys"];
  it.each(
    breakages.flatMap((broken) => [
      [broken, true],
      [broken, false],
    ]),
  )(
    "may throw from %s, with no failure while there is a network (lists its keys: %s)",
    async (broken, listsKeys) => {
      const shop = await createShop();
      const storage = breakable(mapStorage(listsKeys), (name) => name.match(broken));
      const user = connect({ token: () => shop.token("u"), storage }).user("m", "u");
      const { question } = await user.question();
      expect((await user.answer(choice(...question.options, "1"))).answers).toBe(1);
      expect((await user.answer(choice("c", "b", "2"))).answers).toBe(2);
      expect((await user.undo("1")).answers).toBe(1);
      expect((await user.weights()).answers).toBe(1);
      expect(await user.rankOnDevice(ITEMS)).toHaveLength(ITEMS.length);
      await user.erase();
      await user.answer(choice("d", "b", "3"));
      expect(await idsOf(shop)).toEqual(["3"]);
    },
  );

  it.each([true, false])(
    "opens as the first release left it (lists its keys: %s)",
    async (listsKeys) => {
      const shop = await createShop();
      const entries = {
        "entry/001798900000000.t1": { ticket: "t1", action: { answer: choice("a", "b", "1") } },
        "entry/001798900000001.t2": {
          ticket: "t2",
          action: { answer: choice("c", "b", "2") },
          erasure: "none",
        },
        "entry/001798900000002.t3": { ticket: "t3", action: { undo: "1" }, erasure: "none" },
      };
      const values = {
        ...entries,
        erasure: "none",
        ...(!listsKeys && { entries: Object.keys(entries) }),
      };
      const kept = Object.entries(values).map(([name, value]) => [
        `rather/m/u/${name}`,
        JSON.stringify(value),
      ]);
      const storage = mapStorage(listsKeys, new Map(kept));
      await connect({ token: () => shop.token("u"), storage })
        .user("m", "u")
        .flush();
      expect([await idsOf(shop), await shop.billed()]).toEqual([["2"], 2]);
    },
  );
});

describe("bookmarks", () => {
  it.each([
    ["a key", false, false],
    ["a key and `replicas`", false, true],
    ["a token", true, undefined],
  ])("are sent back or not by a client with %s", async (_, hasToken, replicas) => {
    const shop = await createShop();
    const fetch = vi.fn(async (...all) => {
      const response = await direct(...all);
      response.headers.set("Rather-Bookmark", "DB:01");
      return response;
    });
    const credential = hasToken ? { token: () => shop.token("u") } : { key: shop.key };
    const user = connect({ ...credential, fetch, ...(replicas && { replicas }) }).user("m", "u");
    await user.rank();
    await user.rank();
    expect(fetch.mock.lastCall[1].headers["Rather-Bookmark"]).toBe(
      hasToken || replicas ? "DB:01" : undefined,
    );
  });

  it("are dropped when a request fails, so a bad one costs one try", async () => {
    const shop = await createShop();
    const bad = { "Rather-Bookmark": "DB:ffff" };
    let isFirst = true;
    const fetch = async (target, init) => {
      if (init.headers["Rather-Bookmark"] === "DB:ffff")
        return Response.json({}, { status: 500, headers: bad });
      const response = await direct(target, init);
      if (isFirst) response.headers.set("Rather-Bookmark", "DB:ffff");
      isFirst = false;
      return response;
    };
    const user = connect({ token: () => shop.token("u"), fetch, retries: 1 }).user("m", "u");
    for (const _ of [1, 2, 3]) expect((await user.rank()).items).toHaveLength(ITEMS.length);
  });
});
