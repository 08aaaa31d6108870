import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { forgetAll } from "../../lib/store/cache.ts";
import { dumpAll, startAfresh } from "./databases.ts";
import { admin, call, choice, createShop, expectProblem, spreadOver } from "./service.ts";

const USERS = ["u", "v", "w", "x", "y", "z"];
const travel = (time) => vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });

afterEach(() => vi.useRealTimers());

describe.each([1, 3])("on %i databases", (count) => {
  beforeAll(async () => {
    await startAfresh();
    await spreadOver(count);
  });

  it("200 answers sent twice each, 100 at a time, are stored once and billed once", async () => {
    const shop = await createShop();
    const token = await shop.token("u");
    const ids = ["a", "b", "c", "d"];
    const answers = Array.from({ length: 200 }, (_, k) =>
      choice(ids[k % 4], ids[(k + 1 + (k % 3)) % 4], `answer${k}`),
    );
    // Half of the repeats race their first sending, and half come in a later wave.
    const sent = [
      ...answers.slice(0, 100).flatMap((each) => [each, each]),
      ...answers.slice(100),
      ...answers.slice(100),
    ];
    for (let start = 0; start < sent.length; start += 100) {
      const replies = await Promise.all(
        sent
          .slice(start, start + 100)
          .map((each) => call(token, "POST", "/v1/models/m/users/u/answers", each)),
      );
      expect(replies.map(({ status }) => status)).toEqual(Array(100).fill(200));
    }
    const { answers: stored } = await shop.ok("GET", "/users/u/answers?limit=1000");
    expect(stored.map(({ id }) => id).sort()).toEqual(answers.map(({ id }) => id).sort());
    expect(await shop.billed()).toBe(200);
    const warm = await shop.ok("GET", "/users/u/weights");
    expect(warm).toMatchObject({ version: 200, answers: 200 });
    forgetAll();
    expect(await shop.ok("GET", "/users/u/weights")).toEqual(warm);
    expect(await shop.ok("POST", "/users/u/solve")).toMatchObject(warm);
  });

  it("refusals, reads, undos and merges are free, and erasure refunds nothing", async () => {
    const shop = await createShop();
    await shop.ok("POST", "/users/u/answers", [choice("a", "b", "1"), choice("c", "b", "2")]);
    expectProblem(
      await shop.send("POST", "/users/u/answers", [choice("d", "a"), choice("b", "a", "1")]),
      409,
      "id",
    );
    expect((await shop.send("POST", "/users/u/answers", choice("a", "none"))).status).toBe(422);
    await shop.ok("POST", "/users/u/rank");
    await shop.ok("DELETE", "/users/u/answers/1");
    await shop.ok("POST", "/users/u/answers", choice("a", "b", "1"));
    await shop.ok("POST", "/users/v/merge", { from: "u" });
    await shop.ok("DELETE", "/users/v");
    expect(await shop.billed()).toBe(2);
  });

  it("a monthly cap stops new answers alone, until it is raised or the month ends", async () => {
    travel("2031-01-31T12:00Z");
    const shop = await createShop();
    for (const user of USERS)
      await shop.ok("POST", `/users/${user}/answers`, choice("a", "b", "1"));
    await admin("PATCH", `/projects/${shop.id}`, { monthlyCap: 7 });
    const before = await dumpAll();
    const two = [choice("c", "b"), choice("d", "b")];
    for (const user of USERS)
      expectProblem(await shop.send("POST", `/users/${user}/answers`, two), 402);
    expect(await dumpAll()).toEqual(before);
    await shop.ok("POST", "/users/v/answers", choice("c", "b"));
    for (const user of USERS) {
      expectProblem(await shop.send("POST", `/users/${user}/answers`, choice("c", "d")), 402);
      await shop.ok("POST", `/users/${user}/answers`, choice("a", "b", "1"));
      await shop.ok("POST", `/users/${user}/rank`);
    }
    await shop.ok("DELETE", "/users/u/answers/1");
    await shop.ok("DELETE", "/users/w");
    await admin("PATCH", `/projects/${shop.id}`, { monthlyCap: 8 });
    await shop.ok("POST", "/users/x/answers", choice("c", "d"));
    expect(await shop.billed()).toBe(8);
    travel("2031-02-01T00:00Z");
    await shop.ok("POST", "/users/x/answers", two);
    expect(await shop.billed()).toBe(2);
  });

  it("usage is by UTC day, at the price of its time, and names no user", async () => {
    travel("2032-02-28T23:59:59Z");
    const shop = await createShop();
    for (const user of USERS)
      await shop.ok("POST", `/users/secret-${user}/answers`, choice("a", "b"));
    travel("2032-02-29T00:00:00Z");
    await admin("PATCH", `/projects/${shop.id}`, { pricePer1000: 100, name: "=1+1" });
    await shop.ok("POST", "/users/secret-u/answers", Array(3).fill(choice("a", "b")));
    const { body } = await call(shop.key, "GET", "/v1/usage");
    expect(body).toEqual({
      project: shop.id,
      name: "=1+1",
      from: "2032-02-01",
      to: "2032-02-29",
      currency: "USD",
      monthlyCap: null,
      total: { answers: 9, cost: 0.303 },
      days: [
        { day: "2032-02-28", answers: 6, cost: 0.003, pricePer1000: 0.5 },
        { day: "2032-02-29", answers: 3, cost: 0.3, pricePer1000: 100 },
      ],
    });
    expect((await call(shop.key, "GET", "/v1/usage?to=2032-02-28")).body.total.answers).toBe(6);
    const csv = await call(shop.key, "GET", "/v1/usage", undefined, {
      headers: { Accept: "text/csv" },
    });
    expect(csv.body.trim().split("\r\n")).toEqual([
      "project,name,day,answers,pricePer1000,cost,currency",
      `${shop.id},"'=1+1",2032-02-28,6,0.5,0.003,USD`,
      `${shop.id},"'=1+1",2032-02-29,3,100,0.3,USD`,
    ]);
    expect((await admin("GET", "/billing?format=csv")).body).toBe(csv.body);
    expect((await admin("GET", "/billing")).body.projects).toContainEqual(body);
    const page = await admin("GET", "/billing?format=csv&limit=1");
    expect(page.headers.get("Link")).toMatch(
      /^<\/v1\/billing\?format=csv&limit=1&cursor=p_\w+>; rel="next"$/,
    );
  });
});

it("on one database, racing answers never pass the cap", async () => {
  await startAfresh();
  const shop = await createShop();
  await admin("PATCH", `/projects/${shop.id}`, { monthlyCap: 10 });
  const replies = await Promise.all(
    Array.from({ length: 30 }, (_, k) =>
      shop.send("POST", `/users/${k}/answers`, choice("a", "b")),
    ),
  );
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(10);
  expect(await shop.billed()).toBe(10);
});

it.each([
  ["from=2030-02-30", "from"],
  ["from=2030-03-02&to=2030-03-01", "from"],
  ["from=2020-01-01&to=2030-01-01", "from"],
  ["format=xml", "format"],
])("usage refuses %s", async (query, field) => {
  expectProblem(await call((await createShop()).key, "GET", `/v1/usage?${query}`), 422, field);
});
