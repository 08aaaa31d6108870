import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { ATTRIBUTES, choice, createShop, tableNames } from "./service.ts";

const WEIGHTS = "/users/u/weights";

/** The real database, with each round trip passed through `around`. */
function intercept(around) {
  const originals = new WeakMap();
  const wrap = (statement, text) => {
    const wrapped = { bind: (...values) => wrap(statement.bind(...values), text) };
    for (const method of ["run", "all", "raw", "first"])
      wrapped[method] = () => around(text, () => statement[method]());
    originals.set(wrapped, statement);
    return wrapped;
  };
  const DB = {
    prepare: (text) => wrap(env.DB.prepare(text), text),
    batch: (statements) =>
      around("batch", () => env.DB.batch(statements.map((each) => originals.get(each)))),
  };
  return { bindings: { DB } };
}

const isCacheWrite = (text) => text.includes('set "cache_key"');

describe("ETags", () => {
  it("give a 304 until an answer, an undo, a change of model or an erasure", async () => {
    const { ok, send } = await createShop();
    const seen = new Set();
    const expectNewTag = async () => {
      const reply = await send("GET", WEIGHTS, undefined, {
        headers: { "If-None-Match": [...seen].join(", ") },
      });
      expect(reply.status).toBe(200);
      const tag = reply.headers.get("ETag");
      seen.add(tag);
      for (const sent of [tag, `W/${tag}`]) {
        const again = await send("GET", WEIGHTS, undefined, { headers: { "If-None-Match": sent } });
        expect([again.status, again.body, again.headers.get("ETag")]).toEqual([304, "", tag]);
      }
    };
    await expectNewTag();
    await ok("POST", "/users/u/answers", choice("b", "a", "x"));
    await expectNewTag();
    await ok("DELETE", "/users/u");
    await ok("POST", "/users/u/answers", choice("c", "a", "x"));
    await expectNewTag();
    await ok("DELETE", "/users/u/answers/x");
    await expectNewTag();
    await ok("PUT", "", { attributes: ATTRIBUTES.slice(1) });
    await expectNewTag();
  });

  it("outlast putting the same model again", async () => {
    const { ok, send } = await createShop();
    const headers = { "If-None-Match": (await send("GET", WEIGHTS)).headers.get("ETag") };
    await ok("PUT", "", { attributes: ATTRIBUTES });
    expect((await send("GET", WEIGHTS, undefined, { headers })).status).toBe(304);
  });
});

describe("the cache", () => {
  it("can be dropped without changing any reply", async () => {
    const { ok, send } = await createShop();
    await ok("POST", "/users/u/answers", [choice("b", "a"), choice("c", "d"), choice("a", "b")]);
    for (const [method, path] of [
      ["GET", WEIGHTS],
      ["POST", "/users/u/rank"],
      ["POST", "/users/u/question"],
    ]) {
      const cached = await send(method, path);
      const { meta } = await env.DB.prepare(
        "update users set cache = null, cache_key = null where cache is not null",
      ).run();
      expect(meta.changes).toBeGreaterThan(0);
      const solved = await send(method, path);
      expect([solved.body, solved.headers.get("ETag")]).toEqual([
        cached.body,
        cached.headers.get("ETag"),
      ]);
    }
  });

  it("is not set back by a late write, from an earlier version or an erased user", async () => {
    const { ok } = await createShop();
    const late = [];
    const delayed = intercept(async (text, run) => (isCacheWrite(text) ? late.push(run) : run()));
    await ok("POST", "/users/u/answers", choice("b", "a"), delayed);
    await ok("DELETE", "/users/u");
    const { weights } = await ok("POST", "/users/u/answers", choice("c", "a"), delayed);
    await late[0]();
    expect((await ok("GET", WEIGHTS)).weights).toEqual(weights);
    const newer = await ok("POST", "/users/u/answers", choice("d", "c"));
    expect((await late[1]()).meta.changes).toBe(0);
    expect((await ok("GET", WEIGHTS)).weights).toEqual(newer.weights);
  });
});

describe("D1", () => {
  async function measure(shop, method, path, body?) {
    const cost = { trips: 0, cacheWrites: 0, read: 0 };
    const counted = intercept(async (text, run) => {
      const result = await run();
      cost[isCacheWrite(text) ? "cacheWrites" : "trips"]++;
      for (const each of [result].flat()) cost.read += each.meta?.rows_read ?? 0;
      return result;
    });
    await shop.ok(method, path, body, counted);
    return cost;
  }

  it("takes two round trips on a cold isolate, and one on a warm one", async () => {
    const shop = await createShop();
    expect(await measure(shop, "POST", "/users/u/answers", choice("b", "a"))).toMatchObject({
      trips: 2,
    });
    expect(await measure(shop, "POST", "/users/u/answers", choice("c", "a", "x"))).toMatchObject({
      trips: 1,
      cacheWrites: 1,
    });
    expect(await measure(shop, "DELETE", "/users/u/answers/x")).toMatchObject({
      trips: 1,
      cacheWrites: 1,
    });
    for (const [method, stage] of [
      ["GET", "weights"],
      ["POST", "rank"],
      ["POST", "question"],
    ]) {
      expect(await measure(shop, method, `/users/u/${stage}`)).toMatchObject({
        trips: 1,
        cacheWrites: 0,
      });
    }
  });

  it("reads neither the log for cached weights, nor other users' rows for an answer", async () => {
    const shop = await createShop();
    await shop.ok("POST", "/users/busy/answers", Array(300).fill(choice("b", "a")));
    expect((await measure(shop, "GET", "/users/busy/weights")).read).toBeLessThan(10);
    expect((await measure(shop, "POST", "/users/u/answers", choice("b", "a"))).read).toBeLessThan(
      40,
    );
  });

  it("has only WITHOUT ROWID tables", async () => {
    const names = await tableNames();
    expect(names).toContain("answers");
    for (const name of names)
      await expect(env.DB.prepare(`select rowid from ${name}`).all()).rejects.toThrow("rowid");
  });
});
