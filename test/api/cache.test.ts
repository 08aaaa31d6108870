import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { forgetAll } from "../../lib/store/cache.ts";
import { dumpDatabase, elsewhere, intercept, measure, restoreDatabase } from "./databases.ts";
import { ATTRIBUTES, call, choice, createShop, ITEMS } from "./service.ts";

const WEIGHTS = "/users/u/weights";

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

  it("outlast putting the same model again, and a change of item that changes no state", async () => {
    const { ok, send } = await createShop();
    const headers = { "If-None-Match": (await send("GET", WEIGHTS)).headers.get("ETag") };
    await ok("PUT", "", { attributes: ATTRIBUTES });
    await ok("POST", "/items", [{ ...ITEMS[0], meta: "new" }]);
    expect((await send("GET", WEIGHTS, undefined, { headers })).status).toBe(304);
  });
});

describe("the cache", () => {
  it("keeps a user's fit through a change of items, and not their confidence", async () => {
    const { ok } = await createShop();
    const before = await ok("POST", "/users/u/answers", Array(300).fill(choice("b", "a")));
    // The same values in other items, so that the scales stay.
    const [a, b] = ITEMS;
    await ok("POST", "/items", [
      { ...a, values: { ...a.values, brand: b.values.brand } },
      { ...b, values: { ...b.values, brand: a.values.brand } },
    ]);
    forgetAll();
    const cost = await measure((options) => ok("POST", "/users/u/rank", {}, options));
    expect(cost).toMatchObject({ written: 0 });
    expect(cost.read).toBeLessThan(100);
    const state = await ok("GET", WEIGHTS);
    expect(state.weights).toEqual(before.weights);
    expect(state.confidence).not.toBe(before.confidence);
    expect(await ok("POST", "/users/u/solve")).toMatchObject(state);
  });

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
      forgetAll();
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
    // An undo's last round trip is the one that caches it.
    const undoLate = async (answer) => {
      await ok("POST", "/users/u/answers", [answer, choice("a", "d", "x")]);
      let made = 0;
      const delayed = intercept(async (_, run) => (made++ === 1 ? late.push(run) && [] : run()));
      return ok("DELETE", "/users/u/answers/x", undefined, delayed);
    };
    await undoLate(choice("b", "a"));
    await ok("DELETE", "/users/u");
    const { weights } = await undoLate(choice("c", "a"));
    await late[0]();
    forgetAll();
    expect((await ok("GET", WEIGHTS)).weights).toEqual(weights);
    const newer = await ok("POST", "/users/u/answers", choice("d", "c"));
    expect((await late[1]())[0].meta.changes).toBe(0);
    forgetAll();
    expect((await ok("GET", WEIGHTS)).weights).toEqual(newer.weights);
  });

  it("takes no state from an isolate that had missed an answer, and an answer still writes once", async () => {
    const { ok } = await createShop();
    const answer = (body, options?) => ok("POST", "/users/u/answers", body, options);
    await answer(choice("b", "a"));
    await elsewhere(() => answer(choice("c", "d")));
    // The second is partly a retry, on an isolate that knows nothing of the user.
    for (const sent of [choice("d", "a", "x"), [choice("d", "a", "x"), choice("a", "c")]]) {
      let state = {};
      const cost = await measure(async (options) => {
        state = await answer(sent, options);
      });
      expect(cost).toMatchObject({ cacheWrites: 0, written: 4 });
      forgetAll();
      const { weights, confidence } = await ok("POST", "/users/u/solve");
      expect(state).toMatchObject({ weights, confidence });
      expect(await ok("GET", WEIGHTS)).toMatchObject({ weights, confidence });
      forgetAll();
    }
  });
});

describe("after a restore", () => {
  const restore = (dump) => restoreDatabase(env.DB, dump);

  it("a warm isolate drops the model, the items and the keys that were undone", async () => {
    const { ok, key } = await createShop();
    const dump = await dumpDatabase();
    const names = async () => Object.keys((await ok("GET", WEIGHTS)).weights);
    await ok("PUT", "", { attributes: ATTRIBUTES.slice(1) });
    await ok("DELETE", "/items/a");
    expect(await names()).not.toContain("price");
    await restore(dump);
    expect(await names()).toContain("price");
    expect((await ok("POST", "/users/u/rank")).items).toHaveLength(ITEMS.length);

    const later = (await call(key, "POST", "/v1/keys")).body.key;
    expect((await call(later, "GET", `/v1/models/m${WEIGHTS}`)).status).toBe(200);
    await restore(dump);
    expect((await call(later, "GET", `/v1/models/m${WEIGHTS}`)).status).toBe(401);
  });

  it("as many changes again do not pass for those that were undone", async () => {
    const { ok } = await createShop();
    await ok("POST", "/users/u/answers", choice("b", "a"));
    const dump = await dumpDatabase();
    const undone = await ok("POST", "/users/u/answers", choice("b", "c"));
    await restore(dump);
    const { weights } = await elsewhere(() => ok("POST", "/users/u/answers", choice("c", "b")));
    expect(weights).not.toEqual(undone.weights);
    expect((await ok("GET", WEIGHTS)).weights).toEqual(weights);

    await ok("PUT", "", { attributes: ATTRIBUTES.slice(1) });
    await ok("GET", WEIGHTS);
    await restore(dump);
    await elsewhere(() => ok("PUT", "", { attributes: ATTRIBUTES.slice(0, 2) }));
    expect(Object.keys((await ok("GET", WEIGHTS)).weights)).toEqual(["price", "screen"]);
  });
});
