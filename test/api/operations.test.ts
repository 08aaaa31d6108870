import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, describe, expect, it, vi } from "vitest";
import { drawItems, makeAttributes } from "../../bench/simulated/world.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { Cluster } from "../../lib/store/shards/cluster.ts";
import { dumpDatabase, fakeBinding, intercept, restoreDatabase, runOn } from "./databases.ts";
import { admin, call, choice, createShop, expectProblem } from "./service.ts";

const USER = "/v1/models/m/users/u";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function watch(level) {
  const spy = vi.spyOn(console, level).mockImplementation(() => {});
  return () => spy.mock.calls.map(([line]) => JSON.parse(line));
}

describe("rate limits", () => {
  const alone = { bindings: { RATE_LIMITER: undefined } };
  async function countAdmitted(bearer, path, tries, options = alone) {
    for (let count = 0; count < tries; count++) {
      const reply = await call(bearer, "GET", path, undefined, options);
      if (reply.status !== 200) return { count, reply };
    }
    return { count: tries };
  }

  it("let a key burst for ten seconds' worth, and then keep to the rate", async () => {
    const [shop, other] = [await createShop(), await createShop()];
    const token = await shop.token("u");
    await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 2 });
    await shop.ok("GET", "/users/u");
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 1000 });
    const { count, reply } = await countAdmitted(shop.key, USER, 50);
    expect(count).toBe(20);
    expectProblem(reply, 429);
    expect(reply.headers.get("Retry-After")).toBe("1");
    expectProblem(await shop.send("GET", "/items"), 429);
    expectProblem(await shop.send("POST", "/users/u/answers", choice("a", "b")), 429);
    expect((await countAdmitted(token, USER, 50)).count).toBe(20);
    expect((await countAdmitted(other.key, USER, 50)).count).toBe(50);
    vi.advanceTimersByTime(1000);
    expect((await countAdmitted(shop.key, USER, 50)).count).toBe(2);
  });

  it("hold one user's tokens together, and leave other users alone", async () => {
    const shop = await createShop();
    vi.useFakeTimers({ toFake: ["Date"] });
    expect((await countAdmitted(await shop.token("u"), USER, 600)).count).toBe(500);
    expect((await countAdmitted(await shop.token("u"), USER, 5)).count).toBe(0);
    expect((await countAdmitted(await shop.token("v"), "/v1/models/m/users/v", 5)).count).toBe(5);
  });

  it("leave the project's rate to others, whatever an erased token or a revoked key sends", async () => {
    const shop = await createShop();
    const { id, key: revoked } = (await call(shop.key, "POST", "/v1/keys")).body;
    const [erased, honest] = [await shop.token("u"), await shop.token("v")];
    await shop.ok("DELETE", "/users/u");
    const renewed = await shop.token("u");
    await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 1 });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 1000 });
    await call(revoked, "GET", USER, undefined, alone);
    await call(shop.key, "DELETE", `/v1/keys/${id}`, undefined, alone);
    // A body that is refused never reaches the database, which alone knows that they are spent.
    for (const body of [{ limit: "bad" }, {}])
      for (const bearer of [erased, revoked])
        for (let count = 0; count < 12; count++)
          expect((await call(bearer, "POST", `${USER}/rank`, body, alone)).status).not.toBe(200);
    expect((await countAdmitted(honest, "/v1/models/m/users/v", 5)).count).toBe(5);
    expect((await countAdmitted(renewed, USER, 9)).count).toBe(5);
    expect((await countAdmitted(shop.key, USER, 5)).count).toBe(5);
  });

  it("count a usual answer with `ahead` as one request", async () => {
    const random = seededRandom("usual");
    const attributes = makeAttributes(10);
    const items = drawItems(attributes, 100, random);
    const shop = await createShop({ attributes }, items);
    const token = await shop.token("u");
    await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 2 });
    await shop.ok("GET", "/users/u");
    vi.useFakeTimers({ toFake: ["Date"] });
    const statuses = [];
    for (let count = 0; count < 21; count++) {
      const answer = { ...choice(items[count].id, items[99 - count].id), next: { ahead: true } };
      const { status, headers } = await call(token, "POST", `${USER}/answers`, answer, alone);
      expect(headers.get("Rather-Cost")).toBeNull();
      statuses.push(status);
    }
    expect(statuses).toEqual([...Array(20).fill(200), 429]);
  });

  it.each(["key", "token"])(
    "count heavy work by a %s, and serve others meanwhile",
    async (kind) => {
      const random = seededRandom("heavy");
      const attributes = makeAttributes(100);
      const items = drawItems(attributes, 100, random);
      const shop = await createShop({ attributes }, items);
      await shop.ok(
        "POST",
        "/users/u/answers",
        [1, 7, 31].flatMap((gap) => items.slice(gap).map(({ id }, at) => choice(id, items[at].id))),
      );
      const bearerFor = (user) => (kind === "key" ? shop.key : shop.token(user));
      const [heavy, light] = [await bearerFor("u"), await bearerFor("v")];
      await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 20 });
      vi.useFakeTimers({ toFake: ["Date"] });
      const solve = () => call(heavy, "POST", `${USER}/solve`, undefined, alone);
      const cost = Number((await solve()).headers.get("Rather-Cost"));
      expect(cost).toBeGreaterThan(10);
      // They come together, so all are admitted before any is charged.
      const replies = await Promise.all(Array.from({ length: 20 }, solve));
      expect(replies.filter(({ status }) => status === 200).length).toBeLessThan(1 + 200 / cost);
      expect((await countAdmitted(light, "/v1/models/m/users/v", 3)).count).toBe(3);
      const refusal = await solve();
      expectProblem(refusal, 429);
      vi.advanceTimersByTime(1000 * refusal.body.retryAfter);
      expect((await solve()).status).toBe(200);
    },
  );

  it("count what other isolates let through", async () => {
    const shop = await createShop();
    await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 10 });
    const limit = vi.fn(({ key }) => env.RATE_LIMITER.limit({ key, delta: 80 }));
    const { count, reply } = await countAdmitted(shop.key, "/v1/models", 50, {
      bindings: { RATE_LIMITER: { limit } },
    });
    // A period may end on the way, which starts the count again.
    expect(count).toBeOneOf([3, 4, 5]);
    expect(Number(reply.headers.get("Retry-After"))).toBeGreaterThanOrEqual(10);
  });
});

it("a browser on any origin may call, and read the headers and the problems", async () => {
  const headers = { Origin: "https://app.example" };
  const preflight = await call(undefined, "OPTIONS", `${USER}/answers`, undefined, {
    headers: {
      ...headers,
      "Access-Control-Request-Method": "POST",
      "Access-Control-Request-Headers": "authorization,rather-bookmark",
    },
  });
  expect(preflight.status).toBe(204);
  expect(preflight.headers.get("Access-Control-Allow-Headers")).toBe(
    "authorization,rather-bookmark",
  );
  const shop = await createShop();
  const { headers: first } = await shop.send("GET", "/users/u/weights");
  const unchanged = { ...headers, "If-None-Match": first.get("ETag") };
  for (const [key, sent, status] of [
    [shop.key, headers, 200],
    [shop.key, unchanged, 304],
    ["wrong", headers, 401],
  ]) {
    const reply = await call(key, "GET", `${USER}/weights`, undefined, { headers: sent });
    expect(reply.status).toBe(status);
    expect(reply.headers.get("Access-Control-Allow-Origin")).toBe("*");
    expect(reply.headers.get("Access-Control-Expose-Headers")).toMatch(
      /Rather-Bookmark.*ETag.*Retry-After/,
    );
    expect(reply.headers.get("Access-Control-Allow-Credentials")).toBeNull();
  }
});

describe("D1's errors", () => {
  function failing(message, times) {
    const tries = { count: 0 };
    const options = intercept((values, run) =>
      values.some((value) => String(value).includes('"chosen"')) && tries.count++ < times
        ? Promise.reject(new Error(message))
        : run(),
    );
    return [options, tries];
  }

  it.each([
    "D1_ERROR: Network connection lost.",
    "D1_ERROR: Internal error in D1 DB storage caused object to be reset.",
    "D1_ERROR: D1 DB reset because its code was updated.",
    "D1_ERROR: Cannot resolve D1 DB due to transient issue on remote node.",
    "D1_ERROR: Can't read from request stream because client disconnected.",
  ])("%s is retried", async (message) => {
    const shop = await createShop();
    expect(
      (await shop.ok("POST", "/users/u/answers", choice("a", "b"), failing(message, 2)[0])).answers,
    ).toBe(1);
  });

  it.each([
    ["D1_ERROR: Network connection lost.", 3],
    ["D1_ERROR: D1 DB is overloaded. Too many requests queued.", 1],
    ["D1_ERROR: D1 DB storage operation exceeded timeout which caused object to be reset.", 1],
    ["D1_ERROR: D1 DB's isolate exceeded its memory limit and was reset.", 1],
    ["D1_ERROR: D1 DB exceeded its CPU time limit and was reset.", 1],
  ])("%s, when it lasts, is a 503 after %i tries", async (message, expected) => {
    const shop = await createShop();
    const lines = watch("error");
    const [options, tries] = failing(message, 9);
    const reply = await shop.send("POST", "/users/u/answers", choice("a", "b"), options);
    expectProblem(reply, 503);
    expect([reply.headers.get("Retry-After"), tries.count]).toEqual(["1", expected]);
    expect(lines()).toMatchObject([{ error: `Error: ${message}` }]);
  });

  it("say that a database is full, and which", async () => {
    const shop = await createShop();
    watch("error");
    const [options, tries] = failing("D1_ERROR: Exceeded maximum DB size", 9);
    const reply = await shop.send("POST", "/users/u/answers", choice("a", "b"), options);
    expectProblem(reply, 507);
    expect([reply.body.detail, tries.count]).toEqual([expect.stringContaining("DB is full"), 1]);
  });
});

it("reports each database's size against its 10 GB", async () => {
  const read = async () =>
    (await admin("GET", "/databases", undefined, { bindings: { DB_1: env.SPARE_2 } })).body.sizes;
  const before = await read();
  const { ok } = await createShop();
  await ok("POST", "/users/u/answers", Array(1000).fill(choice("a", "b")));
  const [main, second] = await read();
  expect(main.bytes).toBeGreaterThan(before[0].bytes + 100_000);
  expect([main.name, main.share, second.name]).toEqual(["DB", main.bytes / 1e10, "DB_1"]);
  expect(second.bytes).toBeLessThan(before[1].bytes + 100_000);
});

it("is healthy only when every database has every migration", async () => {
  watch("error");
  const health = (bindings) => call(undefined, "GET", "/health", undefined, { bindings });
  expect((await health({})).body).toEqual({ status: "ok" });
  await applyD1Migrations(env.SPARE_5, env.MIGRATIONS.slice(0, -1));
  for (const [name, database] of [
    ["DB", env.SPARE_4],
    ["DB_1", env.SPARE_5],
  ]) {
    const reply = await health({ [name]: database });
    expectProblem(reply, 503);
    expect(reply.body.detail).toContain(`${name} lacks tables`);
    expect(reply.headers.get("Server-Timing")).toContain("d1;dur=");
  }
});

describe("logs", () => {
  it("have a line for each request, with its id and nothing of the user's", async () => {
    const shop = await createShop();
    const token = await shop.token("private-user");
    const lines = watch("log");
    const path = "/v1/models/m/users/private-user/answers";
    const { headers } = await call(token, "POST", path, choice("a", "b", "private-answer"), {
      bindings: { LOG: undefined },
    });
    expect(lines()).toEqual([
      {
        level: "info",
        requestId: headers.get("X-Request-Id"),
        project: shop.id,
        method: "POST",
        route: "/v1/models/:model/users/:user/answers",
        status: 200,
        milliseconds: expect.any(Number),
        d1: { trips: expect.any(Number), rowsRead: expect.any(Number), rowsWritten: 6 },
      },
    ]);
    expect(headers.get("Server-Timing")).toMatch(/^d1;dur=[\d.]+, total;dur=[\d.]+$/);
  });

  it("keep a failed query's values out of the log, and its error out of the reply", async () => {
    const shop = await createShop();
    const lines = watch("error");
    const broken = intercept((values, run) =>
      values.includes("private-item") ? Promise.reject(new Error("D1_ERROR: disk")) : run(),
    );
    const reply = await shop.send("GET", "/items/private-item", undefined, broken);
    expectProblem(reply, 500);
    expect(reply.body.detail).not.toContain("D1");
    expect(lines()).toMatchObject([
      { requestId: reply.headers.get("X-Request-Id"), error: "Error: D1_ERROR: disk" },
    ]);
    expect(JSON.stringify(lines())).not.toContain("private-item");
  });
});

describe("replicas", () => {
  /** The real database as a primary, and a second one as its replica, which lags until `sync`. */
  function replicate() {
    const state = { written: 1, copied: 0, servedBy: [] };
    const DB = fakeBinding((constraint) => {
      let seen = constraint === "first-primary" ? Infinity : Number.parseInt(constraint, 16);
      return {
        getBookmark: () => seen.toString(16).padStart(8, "0"),
        batch: async (queries) => {
          const writes = queries.some(({ sql }) => !sql.startsWith("select"));
          const isReplica = !writes && state.copied >= seen;
          state.servedBy.push(isReplica ? "replica" : "primary");
          const results = await runOn(isReplica ? env.SPARE_1 : env.DB, queries);
          state.written += Number(writes);
          seen = isReplica ? state.copied : state.written;
          return results;
        },
      };
    });
    const sync = async () => {
      await restoreDatabase(env.SPARE_1, await dumpDatabase());
      state.copied = state.written;
    };
    const send = async (key, bookmark, method, path, body?) => {
      state.servedBy = [];
      const headers = bookmark ? { "Rather-Bookmark": bookmark } : {};
      const reply = await call(key, method, path, body, { bindings: { DB }, headers });
      return { ...reply, bookmark: reply.headers.get("Rather-Bookmark"), servedBy: state.servedBy };
    };
    return { sync, send, DB, state };
  }

  it("serve a read only with a bookmark, and only once they have the user's writes", async () => {
    const { key } = await createShop();
    const { sync, send } = replicate();
    await sync();
    const { bookmark } = await send(key, undefined, "POST", `${USER}/answers`, choice("a", "b"));
    const read = (sent) => send(key, sent, "GET", `${USER}/weights`);
    expect(await read(bookmark)).toMatchObject({ body: { answers: 1 }, servedBy: ["primary"] });
    await sync();
    expect(await read(bookmark)).toMatchObject({ body: { answers: 1 }, servedBy: ["replica"] });
    forgetAll();
    expect(await read(bookmark)).toMatchObject({
      body: { answers: 1 },
      servedBy: ["replica", "replica"],
    });
    // The last has seen a database that the replica does not know of, and so perhaps a move.
    for (const sent of [undefined, "DB:not a bookmark", `${bookmark},DB_1:00000001`])
      expect(await read(sent)).toMatchObject({ status: 200, servedBy: ["primary"] });
    expect((await read(`DB_1:00000002,${bookmark}`)).bookmark).toMatch(/^DB_1:00000002,DB:\w+$/);
  });

  it("are passed over after catching up, on a session that has been used", async () => {
    const { sync, DB, state } = replicate();
    await sync();
    const cluster = new Cluster({ DB });
    const read = () => cluster.connection.batch([{ sql: "select 1", params: [] }]);
    await read();
    await read();
    cluster.catchUp();
    await read();
    expect(state.servedBy).toEqual(["primary", "replica", "primary"]);
  });

  it("give way to the primary when D1 refuses a bookmark", async () => {
    const { send } = await createShop();
    const DB = fakeBinding((constraint) => ({
      getBookmark: () => "0001",
      batch: async (queries) => {
        if (constraint !== "first-primary") throw new Error("D1_ERROR: Invalid bookmark");
        return runOn(env.DB, queries);
      },
    }));
    const options = { bindings: { DB }, headers: { "Rather-Bookmark": "DB:ffff" } };
    const { body, headers } = await send("POST", "/users/u/answers", choice("a", "b"), options);
    expect([body.answers, headers.get("Rather-Bookmark")]).toEqual([1, "DB:0001"]);
  });

  it("never make a request fail for what they have yet to see", async () => {
    const shop = await createShop();
    const { sync, send } = replicate();
    const { bookmark } = await send(shop.key, undefined, "GET", USER);
    await sync();
    const { key } = (await send(shop.key, undefined, "POST", "/v1/keys")).body;
    expect((await send(key, bookmark, "GET", `${USER}/weights`)).status).toBe(200);
  });
});
