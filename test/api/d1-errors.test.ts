import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { intercept } from "./databases.ts";
import { admin, call, choice, createShop, expectProblem, watchLog } from "./service.ts";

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
    const lines = watchLog("error");
    const [options, tries] = failing(message, 9);
    const reply = await shop.send("POST", "/users/u/answers", choice("a", "b"), options);
    expectProblem(reply, 503);
    expect([reply.headers.get("Retry-After"), tries.count]).toEqual(["1", expected]);
    expect(lines()).toMatchObject([{ error: `Error: ${message}` }]);
  });

  it("say that a database is full, and which", async () => {
    const shop = await createShop();
    watchLog("error");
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
  watchLog("error");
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
