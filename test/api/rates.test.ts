import { env } from "cloudflare:workers";
import { afterEach, describe, expect, it, vi } from "vitest";
import { drawItems, makeAttributes } from "../../bench/simulated/world.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { admin, call, choice, createShop, expectProblem } from "./service.ts";

const USER = "/v1/models/m/users/u";

afterEach(() => vi.useRealTimers());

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

  describe("beside another project", () => {
    /** A shop whose solves cost over its share, but far under its rate, and what a neighbour sends. */
    async function createNeighbours() {
      const attributes = makeAttributes(100);
      const items = drawItems(attributes, 100, seededRandom("neighbours"));
      const [shop, other] = [await createShop({ attributes }, items), await createShop()];
      const history = [1, 7, 31].flatMap((gap) =>
        items.slice(gap).map(({ id }, at) => choice(id, items[at].id)),
      );
      const tokens = {};
      for (const user of ["u", "v", "w"]) {
        await shop.ok("POST", `/users/${user}/answers`, history);
        tokens[user] = await shop.token(user);
      }
      const cost = Number((await shop.send("POST", "/users/u/solve")).headers.get("Rather-Cost"));
      await admin("PATCH", `/projects/${shop.id}`, { rateLimit: cost });
      await shop.ok("GET", "/users/u");
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
      const send = (user, method, route) =>
        call(tokens[user], method, `/v1/models/m/users/${user}/${route}`, undefined, alone);
      return {
        send,
        solve: (user) => send(user, "POST", "solve"),
        visit: () => other.ok("GET", "/users/u"),
      };
    }

    it("leave a project that is alone all of its rate", async () => {
      const { solve } = await createNeighbours();
      for (let count = 0; count < 5; count++) expect((await solve("u")).status).toBe(200);
    });

    /** Sends requests at once with the clock stopped, and gives the waits that they asked for. */
    async function waitsOf(count, send) {
      vi.useFakeTimers({ toFake: ["Date"] });
      const wait = vi.spyOn(scheduler, "wait").mockResolvedValue();
      const replies = await Promise.all(Array.from({ length: count }, send));
      const waits = wait.mock.calls.map(([milliseconds]) => milliseconds);
      wait.mockRestore();
      return { waits, statuses: [...new Set(replies.map(({ status }) => status))] };
    }

    it("let a second's worth through at once, and space out the rest in order", async () => {
      const [shop, other] = [await createShop(), await createShop()];
      await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 500 });
      await shop.ok("GET", "/users/u");
      const send = () => call(shop.key, "GET", USER, undefined, alone);
      expect(await waitsOf(200, send)).toEqual({ waits: [], statuses: [200] });
      await other.ok("GET", "/users/u");
      expect(await waitsOf(50, send)).toEqual({ waits: [], statuses: [200] });
      const { waits, statuses } = await waitsOf(150, send);
      expect(statuses).toEqual([200]);
      expect(waits.length).toBeGreaterThan(50);
      expect(waits).toEqual([...new Set(waits)].sort((left, right) => left - right));
    });

    it("keep an erased user's token out of the project's queue", async () => {
      const [shop, other] = [await createShop(), await createShop()];
      await admin("PATCH", `/projects/${shop.id}`, { rateLimit: 500 });
      const [erased, honest] = [await shop.token("u"), await shop.token("v")];
      await shop.ok("DELETE", "/users/u");
      await other.ok("GET", "/users/u");
      expect((await call(erased, "GET", USER)).status).toBe(401);
      expect((await waitsOf(200, () => call(erased, "GET", USER))).statuses).toEqual([401]);
      const served = await waitsOf(1, () => call(honest, "GET", "/v1/models/m/users/v"));
      expect(served).toEqual({ waits: [], statuses: [200] });
    });

    it("hold back long requests alone, for as long as they say", async () => {
      const { send, solve, visit } = await createNeighbours();
      await visit();
      expect((await solve("u")).status).toBe(200);
      const refusal = await solve("u");
      expectProblem(refusal, 429);
      expect(refusal.body.detail).toContain("hold up other projects");
      expect((await send("u", "GET", "weights")).status).toBe(200);
      // One user cannot close the route, but a second who adds to the debt does.
      expect((await solve("v")).status).toBe(200);
      const { status, body } = await solve("w");
      expect(status).toBe(429);
      vi.advanceTimersByTime(1000 * body.retryAfter);
      await visit();
      expect((await solve("w")).status).toBe(200);
    });
  });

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
