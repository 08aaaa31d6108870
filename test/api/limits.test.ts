import { afterEach, describe, expect, it, vi } from "vitest";
import { checkListed } from "../../functions/http/sizes.ts";
import { LIMITS } from "../../lib/limits.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { dumpDatabase, intercept, measure } from "./databases.ts";
import { CSV, call, choice, createShop, expectProblem, ITEMS, serve } from "./service.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const numbers = (count, prefix = "a") => ({
  attributes: times(count, (index) => ({
    name: prefix + index,
    type: "number",
    better: "higher",
    range: [0, 9],
    default: 1,
  })),
});
const bare = (count, meta?) => times(count, (index) => ({ id: `i${index}`, values: {}, meta }));
const LONG = "x".repeat(LIMITS.nameLength - 3);
const LARGEST_META = "x".repeat(LIMITS.metaBytes - 2);

function expectTooLarge(reply, mend) {
  expectProblem(reply, 413);
  expect(reply.body.detail).toMatch(mend);
}

async function readPages(get, field) {
  const pages = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await get(`?limit=1000&cursor=${cursor}`);
    pages.push(page[field].map(({ id }) => id));
    cursor = page.next;
  }
  return pages;
}

/** A shop with more items than one body holds. */
async function fillShop(model, items) {
  const shop = await createShop(model, []);
  for (let start = 0; start < items.length; start += 200)
    await shop.ok("POST", "/items", items.slice(start, start + 200));
  return shop;
}

afterEach(() => vi.restoreAllMocks());

describe("a large body", () => {
  it("is taken up to the limit for its type, with no stated length", async () => {
    const { ok, send } = await createShop(numbers(1), []);
    const json = (bytes) => `[${" ".repeat(bytes - 2)}]`;
    await ok("POST", "/items", json(LIMITS.jsonBytes));
    expectTooLarge(await send("POST", "/items", json(LIMITS.jsonBytes + 1)), /Send it in parts/);
    const file = (rows) =>
      `id,a0,note\n${times(rows, (row) => `${row},1,${row}${"x".repeat(10_000)}`).join("\n")}`;
    expect((await ok("POST", "/items", file(1040), CSV)).total).toBe(1040);
    expectTooLarge(await send("POST", "/items", file(1050), CSV), /Send it in parts/);
  });

  it("is refused for deep nesting", async () => {
    const { send } = await createShop();
    expectProblem(
      await send("POST", "/items", "[".repeat(800_000) + "]".repeat(800_000)),
      422,
      "[0]",
    );
  });

  it("is refused by its stated length, before it is read", async () => {
    const { key } = await createShop();
    const headers = { Authorization: `Bearer ${key}`, "Content-Length": `${LIMITS.jsonBytes + 1}` };
    const request = new Request("http://rather.test/v1/models/m/items", {
      method: "POST",
      headers,
      body: new ReadableStream(),
    });
    expect((await serve(request)).status).toBe(413);
  });

  it("is told of the first bad entry in a long list", async () => {
    const items = [...bare(500), ...times(500, () => ({ values: {} }))];
    expectProblem(
      await (await createShop(numbers(1), [])).send("POST", "/items", items),
      422,
      "[500].id",
    );
  });

  it("of CSV is refused if its headers make it too large as items", async () => {
    const model = numbers(100, LONG);
    const { ok, send } = await createShop(model, []);
    const file = (rows) =>
      [
        ["id", ...model.attributes.map(({ name }) => name)],
        ...times(rows, (row) => [row, ...times(100, () => 1)]),
      ].join("\n");
    expectTooLarge(await send("POST", "/items", file(7000), CSV), /Send them in parts/);
    expect((await ok("GET", "")).itemCount).toBe(0);
    expect((await dumpDatabase()).staged_pages).toEqual([]);
    expect((await ok("POST", "/items", file(500), CSV)).total).toBe(500);
  });
});

describe("a catalog", () => {
  it("of large items is listed and loaded in pages that end early", async () => {
    const items = bare(600, LARGEST_META);
    const ids = items.map(({ id }) => id).sort();
    const { ok, send } = await fillShop(numbers(1), items);
    const pages = await readPages((query) => ok("GET", `/items${query}`), "items");
    expect(pages.map(({ length }) => length)).toEqual([128, 128, 128, 128, 88]);
    expect(pages.flat()).toEqual(ids);
    expectTooLarge(await send("POST", "/users/u/rank", {}), /room for 511 of these items/);
    const ranking = await ok("POST", "/users/u/rank?fields=items.id", { limit: 511 });
    expect(ranking.items.map(({ id }) => id)).toEqual(ids.slice(0, 511));
  });

  it("is read without going over earlier pages or later ones", async () => {
    const { ok } = await createShop(numbers(1), bare(5000));
    const { read } = await measure((options) =>
      ok("GET", "/items?limit=10&cursor=i3", undefined, options),
    );
    expect(read).toBeLessThan(200);
  });

  it("is loaded once for requests that find it cold together", async () => {
    const { ok } = await createShop(numbers(100), bare(30_000, "some text"));
    const reads = async (requests) => {
      forgetAll();
      const rank = (options) => ok("POST", "/users/u/rank", { limit: 1 }, options);
      return (await measure((options) => Promise.all(times(requests, () => rank(options))))).read;
    };
    // Each also reads its own key, model and user.
    expect(await reads(4)).toBeLessThan(2 * (await reads(1)));
  });
});

it("ends pages of large models, and of many weights, early", async () => {
  const model = numbers(LIMITS.factors, LONG);
  const { key, ok } = await createShop(model, []);
  for (let id = 0; id < 50; id++) await call(key, "PUT", `/v1/models/${id}`, model);
  const rows = times(100, (row) => `${row >> 1},1,${row % 2},${row % 2}`);
  await ok("POST", "/answers", [`respondent,task,chosen,${LONG}0`, ...rows].join("\n"), CSV);
  const models = await readPages(
    async (query) => (await call(key, "GET", `/v1/models${query}`)).body,
    "models",
  );
  const users = await readPages((query) => ok("GET", `/weights${query}`), "users");
  expect([models.length, users.length]).toEqual([2, 2]);
  expect(users.flat()).toEqual(times(50, String).sort());
  expect(models.flat()).toEqual([...users.flat(), "m"]);
});

describe("a request that would not fit", () => {
  it("is told to leave out explanations", async () => {
    const { ok, send } = await createShop(numbers(100, LONG), bare(4000));
    expectTooLarge(await send("POST", "/users/u/rank", { explain: true }), /leave out "explain"/);
    expect((await ok("POST", "/users/u/rank", {})).items).toHaveLength(4000);
  });

  it("is judged by the meta of the items that it would give, as that is once parsed", async () => {
    const heavy = (item) => ({ ...item, values: { a0: 9 }, meta: Array(5000).fill({}) });
    const items = bare(5000).map((item, at) => (at < 120 ? heavy(item) : item));
    const { ok, send } = await createShop(numbers(1), items);
    await ok("POST", "/users/u/answers", {
      type: "choice",
      options: [items[0].id, items[200].id],
      chosen: 0,
    });
    expectTooLarge(await send("POST", "/users/u/rank", { limit: 120 }), /room for 100 of/);
    expect((await ok("POST", "/users/u/rank", { offset: 120 })).items).toHaveLength(4880);
  });

  it("is refused for one answer that no row would hold", async () => {
    const { send } = await createShop(
      { attributes: [..."tu"].map((name) => ({ name, type: "tags" })) },
      [],
    );
    const tags = (at) => times(LIMITS.tags, (tag) => `${at}.${tag}`.padEnd(LIMITS.nameLength, "€"));
    const options = times(LIMITS.clickOptions, (at) => ({ values: { t: tags(at), u: tags(at) } }));
    const reply = await send("POST", "/users/u/answers", { type: "click", options, chosen: 0 });
    expectTooLarge(reply, /An answer is over/);
  });

  it("is told to list fewer candidates", async () => {
    const { ok, send } = await createShop(numbers(LIMITS.factors), []);
    const options = times(25, (index) => ({ values: { a0: index } }));
    const constituents = (count) => ({
      constituents: times(count, (id) => ({ id: `${id}`, options })),
    });
    expectTooLarge(await send("POST", "/users/u/question", constituents(800)), /fewer candidates/);
    await ok("POST", "/users/u/question", constituents(780));
  });

  it("is told to send fewer answers, and stores none", async () => {
    const { ok, send, billed } = await createShop(numbers(LIMITS.factors), bare(10));
    const skips = (count) =>
      times(count, () => ({ type: "skip", options: bare(10).map(({ id }) => id) }));
    expectTooLarge(await send("POST", "/users/u/answers", skips(440)), /Send fewer answers/);
    expect(await billed()).toBe(0);
    expect((await ok("POST", "/users/u/answers", skips(350))).answers).toBe(350);
  });
});

it("bounds layouts by their options and factors, and solves with those that fit", async () => {
  const { ok, send } = await createShop(numbers(LIMITS.factors), []);
  const options = times(10, (index) => ({
    id: `${index}`,
    width: 1,
    height: 1,
    values: { a0: index, a1: 9 - index },
  }));
  const layout = (nodes) => ({
    screen: { width: 9, height: 9 },
    root: {
      id: "root",
      options: [{ ...options[0], arrange: "stack" }],
      children: times(nodes, (id) => ({ id: `${id}`, options })),
    },
  });
  expectTooLarge(await send("PUT", "/layouts/a", layout(760)), /options. Offer fewer/);
  expectProblem(await send("GET", "/layouts/a"), 404);
  for (const id of "abc") await ok("PUT", `/layouts/${id}`, layout(680));
  for (const _ of ["cold", "warm"])
    expect((await ok("POST", "/users/u/question")).question.layout).toBe("a");
  expectTooLarge(await send("POST", "/users/u/question", { layouts: [..."abc"] }), /fewer layouts/);
  expect((await ok("POST", "/users/u/question", { layouts: ["c"] })).question.layout).toBe("c");
});

describe("while a large upload is being stored", () => {
  const large = times(40, (index) => ({ ...ITEMS[0], id: `i${index}`, meta: LARGEST_META }));
  const skipAhead = (seconds) => {
    const { now } = Date;
    vi.spyOn(Date, "now").mockImplementation(() => now() + 1000 * seconds);
  };

  /** Starts one, and holds it at the call that first carries its items. */
  async function holdUpload() {
    const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
    const held = intercept(async (values, run) => {
      if (values.some((value) => String(value).includes(LARGEST_META))) {
        reached.resolve();
        await released.promise;
      }
      return run();
    });
    const reply = (await createShop()).ok("POST", "/items", large, held);
    await reached.promise;
    return () => Promise.all([released.resolve(), reply]);
  }

  it("only another large upload waits", async () => {
    const { ok } = await createShop();
    const finish = await holdUpload();
    const upload = ok("POST", "/items", large);
    await ok("POST", "/users/u/answers", choice("a", "b"));
    expect((await ok("POST", "/users/u/rank", { items: large })).items).toHaveLength(large.length);
    expect((await ok("POST", "/items", [{ ...ITEMS[0], id: "small" }])).total).toBe(
      ITEMS.length + 1,
    );
    await finish();
    expect((await upload).created).toBe(large.length);
  });

  it("and was cancelled, its turn lapses", async () => {
    const { ok } = await createShop();
    const finish = await holdUpload();
    skipAhead(30);
    expect((await ok("POST", "/items", large)).created).toBe(large.length);
    await finish();
  });
});

it("uploads whose bodies stall keep nobody from being served", async () => {
  const [stalling, { ok }] = [await createShop(), await createShop()];
  const headers = {
    Authorization: `Bearer ${stalling.key}`,
    "Content-Type": "application/json",
    "Content-Length": `${LIMITS.jsonBytes}`,
  };
  const streams = times(3, () => new TransformStream());
  const stalled = streams.map(({ readable: body }) =>
    serve(new Request("http://rather.test/v1/models/m/items", { method: "POST", headers, body })),
  );
  await ok("POST", "/users/u/answers", choice("a", "b"));
  const large = times(40, (index) => ({ ...ITEMS[0], id: `i${index}`, meta: LARGEST_META }));
  expect((await ok("POST", "/items", large)).created).toBe(large.length);
  for (const { writable } of streams) await writable.close();
  expect((await Promise.all(stalled)).map(({ status }) => status)).toEqual([400, 400, 400]);
});

it("lets a request list all of a large catalog, but not of the fullest", () => {
  const stored = { definition: { attributes: Array(50) }, itemCount: 100_000 };
  const list = (catalogBytes, count) => () =>
    checkListed({ ...stored, catalogBytes }, Array(count));
  expect(list(1e6, 100_000)).not.toThrow();
  expect(list(16 * 2 ** 20, 70_000)).not.toThrow();
  expect(list(16 * 2 ** 20, 100_000)).toThrow(/^items: .* room to list 70994 items/);
});
