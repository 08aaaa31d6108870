// Changing items, and what that costs those who read them.
import { env } from "cloudflare:workers";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { MEGABYTE } from "../../lib/limits.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { packPage, unpackPage } from "../../lib/store/catalog/item-pages.ts";
import { after, atEachTrip, dumpDatabase, intercept, measure, runOn } from "./databases.ts";
import { CSV, createShop, expectProblem, ITEMS, runUpkeep } from "./service.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const numbers = (count, prefix = "a") => ({
  attributes: times(count, (index) => ({
    name: prefix + index,
    type: "number",
    better: "higher",
    range: [0, 9],
  })),
});
const item = (id, a0, meta?) => ({ id: `${id}`, values: { a0 }, meta });
const rank = async (shop, options?) => (await shop.ok("POST", "/users/u/rank", {}, options)).items;
const metasOf = (items) => Object.fromEntries(items.map(({ id, meta }) => [id, meta]));

/** Makes a change that this isolate does not see, as when another one serves it. */
async function elsewhere(change) {
  const { LRUCache } = await import("lru-cache");
  const blind = ["get", "set"].map((name) =>
    vi.spyOn(LRUCache.prototype, name).mockImplementation(() => undefined),
  );
  await change().finally(() => blind.map((spy) => spy.mockRestore()));
}

it("a page gives back every value exactly", async () => {
  const number = fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map((each) => each + 0);
  const decimal = fc
    .tuple(fc.integer(), fc.nat(7), fc.nat(30))
    .map(([whole, places, shift]) => (whole >> shift) / 10 ** places);
  const anything = fc.oneof(
    number,
    fc.constantFrom(true, false, null, undefined),
    fc.string(),
    fc.array(fc.string()),
  );
  const columns = fc.oneof(
    ...[number, decimal, anything].map((each) => fc.array(each, { minLength: 1 })),
  );
  const survives = (column) => {
    const page = packPage(
      column.map((value, id) => ({ id: `${id}`, values: { constructor: value } })),
    );
    expect(Array.from(unpackPage(page).values.constructor)).toEqual(column);
  };
  await fc.assert(
    fc.asyncProperty(columns, async (column) => survives(column)),
    { seed: 1, numRuns: 500 },
  );
});

describe("PATCH", () => {
  it("changes only what it names, and is safe to repeat", async () => {
    const shop = await createShop();
    const changes = {
      update: [
        { id: "a", values: { price: 250, screen: null } },
        { id: "b", meta: { name: "B" } },
      ],
      delete: ["c", "never", "c"],
    };
    expect(await shop.ok("PATCH", "/items", changes)).toEqual({ updated: 2, deleted: 1, total: 3 });
    const again = await measure((options) => shop.ok("PATCH", "/items", changes, options));
    expect(again.written).toBe(0);
    expect((await shop.ok("GET", "/items")).items).toEqual([
      { ...ITEMS[0], values: { price: 250, wifi: true, brand: "acme" }, missing: ["screen"] },
      { ...ITEMS[1], meta: { name: "B" } },
      ITEMS[3],
    ]);
    expect(metasOf(await rank(shop))).toEqual({ a: { name: "A" }, b: { name: "B" }, d: undefined });
  });

  it.each([
    [{ id: "never" }, "update[1].id"],
    [{ id: "a" }, "update[1].id"],
    [{ id: "d" }, "update[1].id"],
    [{ id: "b", values: { price: "low" } }, "update[1].values.price"],
    [{ id: "b", values: { colour: null } }, "update[1].values.colour"],
  ])("with %j changes nothing", async (bad, field) => {
    const { ok, send } = await createShop();
    const update = [{ id: "a", values: { price: 1 } }, bad];
    expectProblem(await send("PATCH", "/items", { update, delete: ["d"] }), 422, field);
    expect((await ok("GET", "/items")).items).toEqual(ITEMS);
  });

  it("loses no other change to its item, and brings back none that is deleted", async () => {
    await atEachTrip(async (at) => {
      const { ok } = await createShop();
      const patch = (values, options?) =>
        ok("PATCH", "/items", { update: [{ id: "a", values }] }, options);
      const expected = { price: 1, screen: 5 };
      await patch({ price: 1 }, at(after(() => patch({ screen: ++expected.screen }))));
      expect((await ok("GET", "/items/a")).values).toMatchObject(expected);
    });
    await atEachTrip(async (at) => {
      const { ok, send } = await createShop();
      let left = ITEMS.length;
      await send(
        "PATCH",
        "/items",
        { update: [{ id: "a", meta: 1 }] },
        at(after(() => left-- && ok("DELETE", "/items/a"))),
      );
      expect((await ok("GET", "/items")).items).toHaveLength(left);
    });
  });
});

describe("a large catalog", () => {
  it("is cheap to change, to follow and to load", async () => {
    const items = times(30_000, (id) => item(id, id % 9, id));
    const shop = await createShop(numbers(1), items);
    let best = {};
    const rankBest = async (options) =>
      ([best] = (await shop.ok("POST", "/users/u/rank", { limit: 1 }, options)).items);
    expect((await measure((options) => shop.ok("POST", "/items", items, options))).written).toBe(0);
    await elsewhere(() => shop.ok("POST", "/items", [item("new", 20)]));
    expect((await measure(rankBest)).read).toBeLessThan(100);
    expect(best.id).toBe("new");
    const patched = await measure((options) =>
      shop.ok("PATCH", "/items", { update: [{ id: "15", meta: 0 }] }, options),
    );
    expect(patched.read).toBeLessThan(300);
    forgetAll();
    const cold = await measure(rankBest);
    expect([cold.trips, best.id]).toEqual([3, "new"]);
    expect(cold.read).toBeLessThan(100);
  });

  it("that has no log, as an earlier release left it, is packed by its first reader", async () => {
    const items = times(30_000, (id) => item(id, id % 9, id));
    const shop = await createShop(numbers(1), items);
    const unpack =
      "update models set packed_to = null, log_start = 0, log_end = 0, scales = null where project_id = ?";
    await runOn(env.DB, [
      {
        sql: "delete from item_pages where model_uid in (select uid from models where project_id = ?)",
        params: [shop.id],
      },
      { sql: unpack, params: [shop.id] },
    ]);
    forgetAll();
    for (const ranked of await Promise.all([rank(shop), rank(shop)]))
      expect(metasOf(ranked)).toEqual(metasOf(items));
    forgetAll();
    expect((await measure((options) => rank(shop, options))).trips).toBe(3);
  });

  it("is followed cheaply through enough changes to compact its log", async () => {
    const shop = await createShop(
      numbers(1),
      times(2000, (id) => item(id, id % 9, "x".repeat(200))),
    );
    const rankBest = (options?) => shop.ok("POST", "/users/u/rank", { limit: 1 }, options);
    for (let turn = 0; turn < 420; turn++) {
      const { read } = await measure((options) =>
        shop.ok("POST", "/items", [item("new", 20, turn)], options),
      );
      // Only the writer that compacts reads the items, and it then goes on from where it was.
      if (read < 2000) continue;
      expect((await measure(rankBest)).read).toBeLessThan(100);
    }
    forgetAll();
    expect((await measure(rankBest)).read).toBeLessThan(250);
    expect((await rankBest()).items[0].meta).toBe(419);
  });

  it("with long headers goes in small calls", async () => {
    const model = numbers(14, "Характеристика товара в каталоге номер ");
    const shop = await createShop(model, []);
    const rows = times(30_000, (row) => [row, ...times(14, () => row % 9)]);
    const file = [["id", ...model.attributes.map(({ name }) => name)], ...rows].join("\n");
    const { largestCall } = await measure((options) =>
      shop.ok("POST", "/items", file, { ...options, ...CSV }),
    );
    expect(largestCall).toBeLessThan(8 * MEGABYTE);
    expect((await shop.ok("GET", "")).itemCount).toBe(rows.length);
  });

  it("takes an upload of several calls whole or not at all, wherever it dies", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const items = times(240, (id) => item(id, 1, "x".repeat(15_000)));
    const sizes = new Set();
    let abandoned = 0;
    for (let point = 0; !sizes.has(items.length); point++) {
      const shop = await createShop(numbers(1), []);
      let made = 0;
      const dying = intercept((_, run) =>
        made++ < point ? run() : Promise.reject(new Error("D1_ERROR: dead")),
      );
      await shop.send("POST", "/items", items, dying);
      abandoned += (await dumpDatabase()).staged_pages.length;
      const { itemCount } = await shop.ok("GET", "");
      expect(await rank(shop)).toHaveLength(itemCount);
      sizes.add(itemCount);
    }
    expect([...sizes, abandoned > 0]).toEqual([0, items.length, true]);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * 60 * 60 * 1000 });
    await runUpkeep().finally(() => vi.useRealTimers());
    expect((await dumpDatabase()).staged_pages).toEqual([]);
  });
});

describe("the log of items", () => {
  it("keeps every isolate's catalog equal to the items, and stays short", async () => {
    const ids = fc.uniqueArray(fc.nat(59), { minLength: 1, maxLength: 40, size: "max" });
    const step = fc.tuple(
      fc.constantFrom("put", "put", "delete"),
      ids,
      fc.constantFrom("here", "elsewhere", "unread", "cold"),
    );
    const shop = await createShop(numbers(1), []);
    const expected = {};
    const steps = await fc.sample(step, { seed: 2, numRuns: 120 });
    for (const [turn, [kind, numbered, where]] of steps.entries()) {
      const change = () =>
        kind === "put"
          ? shop.ok(
              "POST",
              "/items",
              numbered.map((id) => item(id, turn % 9, turn)),
            )
          : shop.ok("PATCH", "/items", { delete: numbered.map(String) });
      await (where === "here" ? change() : elsewhere(change));
      for (const id of numbered) {
        if (kind === "put") expected[id] = turn;
        else delete expected[id];
      }
      if (where === "cold") forgetAll();
      if (where !== "unread") expect(metasOf(await rank(shop)), `step ${turn}`).toEqual(expected);
    }
    expect(metasOf((await shop.ok("GET", "/items")).items)).toEqual(expected);
    forgetAll();
    expect((await measure((options) => rank(shop, options))).read).toBeLessThan(80);
  });

  it("loses no change that is made while it is compacted", async () => {
    const all = (meta) => times(400, (id) => item(id, 1, meta));
    await atEachTrip(async (at) => {
      const shop = await createShop(numbers(1), all("first"));
      const meanwhile = async () => {
        await shop.ok("PATCH", "/items", {
          update: [{ id: "1", meta: "meanwhile" }],
          delete: ["2"],
        });
        await shop.ok("POST", "/items", [item("more", 1)]);
      };
      await shop.ok("POST", "/items", all("second"), at(after(meanwhile)));
      const stored = metasOf((await shop.ok("GET", "/items?limit=1000")).items);
      expect(metasOf(await rank(shop))).toEqual(stored);
      forgetAll();
      expect(metasOf(await rank(shop))).toEqual(stored);
    });
  });
});
