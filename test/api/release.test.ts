// What release 0.1 stored in D1 and on a device, with the replies that it gave. Never regenerate it.
import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { createClient } from "../../lib/client/index.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import device from "../fixtures/release-0.1/client.json";
import one from "../fixtures/release-0.1/d1-one.json";
import three from "../fixtures/release-0.1/d1-three.json";
import { deployment, restoreDatabase } from "./databases.ts";
import { call, choice, expectProblem, serve } from "./service.ts";

const RELEASED_MIGRATIONS = 2;

describe.each([
  ["one database", one, { DB: env.SPARE_3 }],
  ["three databases", three, { DB: env.SPARE_4, DB_1: env.SPARE_5, DB_2: env.SPARE_6 }],
])("what release 0.1 stored on %s", (_, release, bindings) => {
  const send = (method, path, body?, key = release.key) => call(key, method, `/v1${path}`, body);
  const get = async (path) => (await send("GET", path)).body;
  const usage = Object.keys(release.stored).find((path) => path.startsWith("/usage"));

  beforeAll(async () => {
    for (const [position, database] of Object.values(bindings).entries()) {
      await applyD1Migrations(database, env.MIGRATIONS.slice(0, RELEASED_MIGRATIONS));
      await restoreDatabase(database, release.databases[position]);
      await applyD1Migrations(database, env.MIGRATIONS);
    }
    Object.assign(deployment, bindings);
    forgetAll();
    // The tokens are good for an hour.
    vi.useFakeTimers({ toFake: ["Date"], now: release.time });
  });
  afterAll(() => vi.useRealTimers());

  it("gives the same models, items, layouts, users, answers, keys and usage", async () => {
    expect((await get("/models")).models).toMatchObject(release.models);
    for (const [path, reply] of Object.entries(release.stored))
      expect(await get(path), path).toEqual(reply);
    const ranked = (await send("POST", "/models/m/users/ann/rank", {})).body.items;
    const described = (items) => Object.fromEntries(items.map(({ id, meta }) => [id, meta]));
    expect(described(ranked)).toEqual(described(release.stored["/models/m/items"].items));
    expect((await send("POST", "/models/m/users/ann/render", { layout: "panel" })).status).toBe(
      200,
    );
    const { count, fittedAt } = release.learned["/models/m/population"];
    expect(await get("/models/m/population")).toMatchObject({ count, fittedAt });
  });

  it("takes and refuses the same keys and tokens", async () => {
    const read = (user, key) => send("GET", `/models/m/users/${user}/weights`, undefined, key);
    expectProblem(await read("ann", release.revokedKey), 401);
    expect((await read("ann", release.tokens.ann)).body.answers).toBe(9);
    expect((await read("gone", release.tokens.beforeErasure)).body.erased).toBe(true);
    expect((await read("gone", release.tokens.afterErasure)).body.answers).toBe(0);
  });

  it("knows a retry of each answer, undone ones included, and a clash of ids", async () => {
    for (const [user, answers] of Object.entries(release.sent)) {
      const { version, answers: count } = release.learned[`/models/${user}/weights`];
      const { body } = await send("POST", `/models/${user}/answers`, answers);
      expect(body, user).toMatchObject({ version, answers: count });
    }
    const clash = await send("POST", "/models/m/users/ann/answers", choice("b", "a", "choice"));
    expectProblem(clash, 409, "id");
    expect(await get(usage)).toEqual(release.stored[usage]);
  });

  // The one test here that a better learner may change.
  it("learns the same numbers from it", async () => {
    const rounded = (reply) =>
      JSON.parse(JSON.stringify(reply), (name, value) => {
        // These two now go by the differences between items, and by a user's whole belief.
        if (name === "importance" || name === "confidence") return undefined;
        // It is measured from an average item, and no longer from the middle of the ranges.
        if (name === "threshold") return expect.closeTo(value, 0);
        return typeof value === "number" ? expect.closeTo(value, 6) : value;
      });
    // The others were pinned to an earlier population, or to none.
    for (const path of Object.keys(release.learned).filter(
      (each) => !/m\/users\/(ann|u1)/.test(each),
    ))
      expect(await get(path), path).toMatchObject(rounded(release.learned[path]));
  });

  it.runIf(release === one)("takes the queue that a device kept while offline", async () => {
    const kept = new Map(Object.entries(device.storage));
    const storage = {
      getItem: (key) => kept.get(key),
      setItem: (key, value) => kept.set(key, value),
      removeItem: (key) => kept.delete(key),
    };
    const key = release.tokens.afterErasure;
    const fetch = (...given) => serve(new Request(...given));
    const user = createClient({ url: "http://rather.test", key, fetch, storage }).user("m", "gone");
    expect(await user.pending()).toEqual(device.pending);
    expect(await user.rankOnDevice(release.stored["/models/m/items"].items)).toMatchObject(
      device.ranked.map(({ id, score }) => ({ id, score: expect.closeTo(score, 9) })),
    );
    expect(await user.flush()).toMatchObject({ version: 4, answers: 2 });
    const { answers } = await get("/models/m/users/gone/answers");
    expect(answers.map(({ id }) => id)).toEqual(["q2", device.pending[3].answer.id]);
  });

  it("goes on from there", async () => {
    const item = { id: "e", values: { price: 400, screen: 5, brand: "acme" } };
    expect((await send("POST", "/models/m/items", [item])).body.total).toBe(6);
    expect((await send("DELETE", "/models/m/items/b")).status).toBe(204);
    forgetAll();
    expect((await send("POST", "/models/m/users/ann/answers", choice("e", "a"))).body.answers).toBe(
      10,
    );
    const { items } = (await send("POST", "/models/m/users/ann/rank", {})).body;
    expect(items.map(({ id }) => id).sort()).toEqual(["a", "c", "d", "e", "é😀"]);
  });
});
