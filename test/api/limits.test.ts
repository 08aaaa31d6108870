import { afterEach, describe, expect, it, vi } from "vitest";
import { LIMITS, MEGABYTE } from "../../lib/limits.ts";
import { Claim, createCache, forgetAll } from "../../lib/store/cache.ts";
import { createJsonScale } from "../../lib/store/json-size.ts";
import { measure } from "./databases.ts";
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

const started = [];

/** Of another request that is in flight. */
async function otherClaim(megabytes) {
  const claim = new Claim();
  started.push(claim);
  await claim.reserve("body", megabytes * MEGABYTE);
  return claim;
}

afterEach(() => {
  vi.restoreAllMocks();
  for (const claim of started.splice(0)) claim.release();
});

describe("a large body", () => {
  it("is refused by what it would parse into, not by its length", async () => {
    const { ok, send } = await createShop(numbers(1), []);
    const empties = times(5000, () => ({}));
    expectTooLarge(
      await send("POST", "/items", bare(310, empties)),
      /limit is 100 MiB. Send it in parts/,
    );
    expect((await ok("GET", "")).itemCount).toBe(0);
    await ok("POST", "/items", bare(300, empties));
    await ok("POST", "/items", bare(600, JSON.stringify(empties)));
  });

  it("is charged for keys that are new, and not for those that repeat", () => {
    const weigh = (key) =>
      createJsonScale()(JSON.stringify(times(1000, (index) => ({ [key(index)]: 0 }))));
    expect(weigh((index) => `k${index}`)).toBeGreaterThan(2 * weigh(() => "k999"));
  });

  it("is refused for its nesting, but not for brackets in a string", async () => {
    const { send } = await createShop();
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expectTooLarge(await send("POST", "/items", nested(1_000_000)), /limit is 100 MiB/);
    expectProblem(await send("POST", "/items", nested(800_000)), 422, "[0]");
    expectProblem(await send("POST", "/items", [`"${nested(1_000_000)}`]), 422, "[0]");
  });

  it("is refused by its stated length, before it is read", async () => {
    const { key } = await createShop();
    const headers = { Authorization: `Bearer ${key}`, "Content-Length": `${LIMITS.bodyBytes + 1}` };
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
    expectTooLarge(await send("POST", "/items", file(4500), CSV), /Send it in parts/);
    expect((await ok("GET", "")).itemCount).toBe(0);
    expect((await ok("POST", "/items", file(500), CSV)).total).toBe(500);
  });
});

describe("a catalog", () => {
  it("counts two-byte text twice, and gives it back as it was sent", async () => {
    const { ok, send } = await createShop(numbers(1), []);
    const meta = `€😀é\\u20ac"${"x".repeat(15_000)}`;
    expectTooLarge(await send("POST", "/items", bare(560, meta)), /bytes of ids and meta/);
    await ok("POST", "/items", [...bare(550, meta), { id: "€😀", values: {} }]);
    expect((await ok("GET", "/items/i7")).meta).toBe(meta);
    expect((await ok("GET", `/items/${encodeURIComponent("€😀")}`)).id).toBe("€😀");
  });

  it("of large items is listed and loaded in pages that end early", async () => {
    const items = bare(600, LARGEST_META);
    const ids = items.map(({ id }) => id).sort();
    const { ok } = await createShop(numbers(1), items);
    const pages = await readPages((query) => ok("GET", `/items${query}`), "items");
    expect(pages.map(({ length }) => length)).toEqual([128, 128, 128, 128, 88]);
    expect(pages.flat()).toEqual(ids);
    expect(
      (await ok("POST", "/users/u/rank?fields=items.id", {})).items.map(({ id }) => id),
    ).toEqual(ids);
  });

  it("is read without going over earlier pages or later ones", async () => {
    const { ok } = await createShop(numbers(1), bare(5000));
    const { read } = await measure((options) =>
      ok("GET", "/items?limit=10&cursor=i3", undefined, options),
    );
    expect(read).toBeLessThan(200);
  });

  it("is loaded once for requests that find it cold together", async () => {
    const { ok } = await createShop(numbers(100), bare(15_000));
    const reads = async (requests) => {
      forgetAll();
      const rank = (options) => ok("POST", "/users/u/rank", { limit: 1 }, options);
      return (await measure((options) => Promise.all(times(requests, () => rank(options))))).read;
    };
    expect(await reads(4)).toBeLessThan(1.1 * (await reads(1)));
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
  it("is told to limit its ranking", async () => {
    const { ok, send } = await createShop(
      numbers(1),
      bare(
        400,
        times(5000, () => ({})),
      ).slice(0, 200),
    );
    await ok(
      "POST",
      "/items",
      bare(
        400,
        times(5000, () => ({})),
      ).slice(200),
    );
    expectTooLarge(await send("POST", "/users/u/rank", {}), /lower "limit"/);
    expect((await ok("POST", "/users/u/rank", { limit: 101 })).items).toHaveLength(101);
    const move = { type: "slider", attribute: "a0", to: 80, items: bare(400).map(({ id }) => id) };
    expectProblem(await send("POST", "/users/u/answers", move), 413);
    expect((await ok("GET", "/users/u/weights")).answers).toBe(0);
  });

  it("is told to leave out explanations", async () => {
    const { ok, send } = await createShop(numbers(100, LONG), bare(4000));
    expectTooLarge(await send("POST", "/users/u/rank", { explain: true }), /leave out "explain"/);
    expect((await ok("POST", "/users/u/rank", {})).items).toHaveLength(4000);
  });

  it("is told to list fewer candidates", async () => {
    const { ok, send } = await createShop(numbers(LIMITS.factors), []);
    const options = times(25, (index) => ({ values: { a0: index } }));
    const constituents = (count) => ({
      constituents: times(count, (id) => ({ id: `${id}`, options })),
    });
    expectTooLarge(await send("POST", "/users/u/question", constituents(2000)), /fewer candidates/);
    await ok("POST", "/users/u/question", constituents(1700));
  });

  it("is told to send fewer answers, and stores none", async () => {
    const { ok, send, billed } = await createShop(numbers(LIMITS.factors), bare(10));
    const skips = (count) =>
      times(count, () => ({ type: "skip", options: bare(10).map(({ id }) => id) }));
    expectTooLarge(
      await send("POST", "/users/u/answers", skips(440)),
      /100 MiB. Send fewer answers/,
    );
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
  expectTooLarge(
    await send("PUT", "/layouts/a", layout(720)),
    /over 48 MiB of memory. Offer fewer/,
  );
  expectProblem(await send("GET", "/layouts/a"), 404);
  for (const id of "abc") await ok("PUT", `/layouts/${id}`, layout(680));
  for (const _ of ["cold", "warm"])
    expect((await ok("POST", "/users/u/question")).question.layout).toBe("a");
  expectTooLarge(await send("POST", "/users/u/question", { layouts: [..."abc"] }), /fewer layouts/);
  expect((await ok("POST", "/users/u/question", { layouts: ["c"] })).question.layout).toBe("c");
});

describe("while another request has the memory", () => {
  const large = times(400, (index) => ({ ...ITEMS[0], id: `i${index}`, meta: LARGEST_META }));
  const skipAhead = (seconds) => {
    const { now } = Date;
    vi.spyOn(Date, "now").mockImplementation(() => now() + 1000 * seconds);
  };

  /** Resolves once something has been turned away and has set its timer. */
  async function untilWaiting() {
    const { setTimeout: real } = globalThis;
    await new Promise((resolve) =>
      vi.spyOn(globalThis, "setTimeout").mockImplementation((...given) => {
        if (new Error().stack.includes("reserve")) resolve();
        return real(...given);
      }),
    );
  }

  it("a small one goes ahead, and a large one waits its turn", async () => {
    const { ok } = await createShop();
    const other = await otherClaim(90);
    const upload = ok("POST", "/items", large);
    await untilWaiting();
    await ok("POST", "/users/u/answers", choice("a", "b"));
    expect((await ok("GET", "")).itemCount).toBe(ITEMS.length);
    other.release();
    expect((await upload).created).toBe(large.length);
  });

  it("one that has waited too long is told when to come back, and stores nothing", async () => {
    const { ok, send } = await createShop();
    await otherClaim(90);
    const upload = send("POST", "/items", large);
    await untilWaiting();
    skipAhead(LIMITS.waitSeconds);
    expectProblem(await upload, 503);
    expect((await upload).headers.get("Retry-After")).toBe("2");
    expect((await ok("GET", "")).itemCount).toBe(ITEMS.length);
  });

  it("and was cancelled, its claim lapses", async () => {
    const { ok } = await createShop();
    await otherClaim(90);
    skipAhead(30);
    await ok("POST", "/items", large);
  });

  it("the oldest memories go, and one that is in use is waited for", async () => {
    forgetAll();
    const cache = createCache("test", "model");
    const user = await otherClaim(0);
    cache.set("old", {}, 40 * MEGABYTE, user);
    cache.set("new", {}, 20 * MEGABYTE);
    const admitted = vi.fn();
    const waiting = otherClaim(70).then(admitted);
    await untilWaiting();
    expect([cache.get("old"), cache.get("new"), cache.get("old", user)]).toEqual([
      undefined,
      {},
      {},
    ]);
    expect(admitted).not.toHaveBeenCalled();
    user.release();
    await waiting;
  });
});
