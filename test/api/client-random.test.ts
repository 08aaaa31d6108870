// The client under failures at random.
import { expect, it } from "vitest";
import { RatherError } from "../../lib/client/index.ts";
import { memoryStorage } from "../../lib/client/storage.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { breakable, connect, direct, idsOf, mapStorage, offline } from "./device.ts";
import { ATTRIBUTES, choice, createShop, ITEMS } from "./service.ts";

/** Drops requests, drops replies, and delivers some dropped requests much later. */
function badNetwork(random) {
  const held = [];
  const fetch = async (target, init) => {
    if (random() < 0.3) await held.splice(Math.floor(random() * held.length), 1)[0]?.();
    const fate = random();
    if (fate < 0.1) held.push(() => direct(target, { ...init, signal: undefined }));
    if (fate < 0.25) return offline();
    if (fate < 0.3)
      return new Response("<html>Sign in</html>", { headers: { "Content-Type": "text/html" } });
    if (fate < 0.33) return new Response("Bad gateway", { status: 502 });
    if (fate < 0.39) return Response.json({ ok: true }, { status: fate < 0.36 ? 200 : 400 });
    const response = await direct(target, init);
    return fate < 0.6 ? offline() : response;
  };
  return { fetch, deliverAll: () => Promise.all(held.map((send) => send())) };
}

function slowStorage() {
  const storage = memoryStorage();
  const later =
    (name) =>
    (...parameters) =>
      scheduler.wait(0).then(() => storage[name](...parameters));
  return { getItem: later("getItem"), setItem: later("setItem"), removeItem: later("removeItem") };
}

it.each([1, 2])(
  "delivers each answer once and in order over a bad network, and across restarts (seed %i)",
  async (seed) => {
    const shop = await createShop();
    const random = seededRandom(`network/${seed}`);
    const network = badNetwork(random);
    const storage = slowStorage();
    const token = () => (random() < 0.3 ? offline() : shop.token("u"));
    const start = () =>
      connect({ fetch: network.fetch, token, storage, retries: 1 }).user("m", "u");
    const sent = [];
    const standing = [];
    const calls = [];
    let user = start();
    for (let step = 0; step < 60; step++) {
      if (random() < 0.1) user = start();
      if (standing.length > 0 && random() < 0.15)
        calls.push(user.undo(standing.splice(Math.floor(random() * standing.length), 1)[0]));
      else {
        const [first, second] = ITEMS.toSorted(() => random() - 0.5);
        calls.push(user.answer(choice(first.id, second.id, `n${step}`)));
        for (const list of [sent, standing]) list.push(`n${step}`);
      }
      if (random() < 0.7) await calls.at(-1);
    }
    const replies = await Promise.all(calls);
    expect(replies).toContain(undefined);
    while ((await user.pending()).length > 0) await user.flush().catch(() => {});
    await network.deliverAll();
    expect(await idsOf(shop)).toEqual(standing);
    expect(await shop.billed()).toBe(sent.length);
    const { items } = await shop.ok("POST", "/users/u/rank");
    const onDevice = await connect({ fetch: offline, storage }).user("m", "u").rankOnDevice(ITEMS);
    expect(onDevice.map(({ id, score }) => [id, score])).toEqual(
      items.map(({ id, score }) => [id, expect.closeTo(score, 12)]),
    );
  },
);

/** Adds or removes an attribute, or deletes an item, or brings the items back at new prices. */
function shopkeeper(shop, random) {
  const stock = { name: "stock", type: "boolean", default: true };
  let attributes = ATTRIBUTES;
  return async () => {
    const fate = random();
    if (fate < 0.4) {
      attributes = [ATTRIBUTES, [...ATTRIBUTES, stock], ATTRIBUTES.slice(0, 3)][
        Math.floor(random() * 3)
      ];
      // A category has no default, so it cannot come back to items that lack it.
      const brand = (each) => (each.name === "brand" ? { ...each, default: "acme" } : each);
      await shop.ok("PUT", "", { attributes: attributes.map(brand) });
    } else if (fate < 0.7)
      await shop.send("DELETE", `/items/${ITEMS[Math.floor(random() * 4)].id}`);
    else {
      const known = ([name]) => attributes.some((each) => each.name === name);
      const priced = ({ id, values }) => ({
        id,
        values: Object.fromEntries(
          Object.entries({ ...values, price: 100 + Math.floor(random() * 800) }).filter(known),
        ),
      });
      await shop.ok("POST", "/items", ITEMS.map(priced));
    }
  };
}

it.each([1, 2, 3, 4])(
  "stores each answer once or leaves it with the app, while the model and the catalog change and the storage breaks (seed %i)",
  async (seed) => {
    const shop = await createShop();
    const random = seededRandom(`upheaval/${seed}`);
    const network = badNetwork(random);
    const changeShop = shopkeeper(shop, random);
    const disk = mapStorage(seed % 2 === 0);
    let breakage = 0;
    // Each start has a storage object of its own, so that nothing passes to the next in memory.
    const start = () =>
      connect({
        fetch: network.fetch,
        token: () => shop.token("u"),
        storage: breakable(disk, () => random() < breakage),
        retries: 1,
      }).user("m", "u");
    const [given, thrownBack, calls] = [[], [], []];
    let user = start();
    let options = ["a", "b"];
    for (let step = 0; step < 70; step++) {
      if (random() < 0.2) breakage = [0, 0, 0.3, 1][Math.floor(random() * 4)];
      if (random() < 0.1) {
        await Promise.all(calls);
        user = start();
      }
      const asked = await user.question().catch((error) => {
        expect(error).toBeInstanceOf(RatherError);
      });
      options =
        asked?.question?.options.map((option) => (step % 2 ? option : option.id)) ?? options;
      if (random() < 0.3) await changeShop();
      const id = `n${step}`;
      given.push(id);
      calls.push(
        user.answer(choice(options[0], options[1], id)).catch((error) => {
          expect(error).toBeInstanceOf(RatherError);
          thrownBack.push(id);
        }),
      );
      if (random() < 0.7) await calls.at(-1);
    }
    await Promise.all(calls);
    breakage = 0;
    user = start();
    while ((await user.pending()).length > 0) await user.flush().catch(() => {});
    await network.deliverAll();

    const stored = await idsOf(shop);
    const refused = (await user.refused()).map(({ action }) => action.answer.id);
    expect(new Set([...stored, ...refused, ...thrownBack])).toEqual(new Set(given));
    expect([new Set(stored).size, await shop.billed()]).toEqual([stored.length, stored.length]);
    expect(stored.length).toBeGreaterThan(given.length / 10);
    expect(thrownBack).not.toEqual([]);
  },
);
