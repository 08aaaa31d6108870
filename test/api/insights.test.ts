import { createScheduledController } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, it } from "vitest";
import worker from "../../functions/index.ts";
import { deployment } from "./databases.ts";
import { call, choice, createShop, expectProblem, spreadOver } from "./service.ts";

const ORDERS = { big: ["b", "d", "a", "c"], small: ["c", "a", "d", "b"] };

/** Each puts every pair of items in their kind's order, twice. */
async function addUsers(shop, kind, count) {
  const order = ORDERS[kind];
  const pairs = order.flatMap((winner, at) => order.slice(at + 1).map((each) => [winner, each]));
  for (let user = 0; user < count; user++) {
    const answers = [...pairs, ...pairs].map((_, at) => choice(...pairs[(at + user) % 6]));
    await shop.ok("POST", `/users/secret-${kind}${user}/answers`, answers);
  }
}

async function storedReports({ id }) {
  const query = "select text from reports join models on uid = model_uid where project_id = ?";
  return (await env.DB.prepare(query).bind(id).all()).results.map(({ text }) => text);
}

const FREE = { attributes: ["price", "screen"].map((name) => ({ name, type: "number" })) };
const ITEMS = [
  { id: "a", values: { price: 200, screen: 5 } },
  { id: "b", values: { price: 700, screen: 6.5 }, meta: { name: "B" } },
  { id: "c", values: { price: 150, screen: 4.5 } },
  { id: "d", values: { price: 500, screen: 6 } },
];

it("says so when nothing has been measured, or there are too few users", async () => {
  const shop = await createShop(FREE, ITEMS);
  expect(await shop.ok("GET", "/evaluation")).toMatchObject({ isEnough: false, measuredAt: null });
  await addUsers(shop, "big", 9);
  expect(await shop.ok("POST", "/evaluation")).toMatchObject({
    users: 9,
    isEnough: false,
    verdict: expect.stringContaining("too few"),
    hitRate: { personal: null },
    byAnswers: [],
    calibration: [],
  });
  expect(await shop.ok("GET", "/segments")).toMatchObject({ isEnough: false, segments: [] });
  expect(await shop.ok("GET", "/users/new/segment")).toMatchObject({ segment: null });
  await addUsers(shop, "small", 1);
  expect(await shop.ok("POST", "/evaluation")).toMatchObject({ users: 10, isEnough: true });
  expect((await shop.ok("GET", "/segments")).segments).toMatchObject([{ share: 1, users: 10 }]);
});

it("measures over several databases, keeps the result, and serves no population by it", async () => {
  const shop = await createShop(FREE, ITEMS);
  await spreadOver(2);
  await addUsers(shop, "big", 20);
  await addUsers(shop, "small", 20);
  const measured = await shop.ok("POST", "/evaluation");
  expect(measured).toMatchObject({ users: 40, answers: 480, asked: null, unasked: { users: 40 } });
  expect(measured.intervals.lift.hitRate[0]).toBeGreaterThan(0.2);
  expect(await shop.ok("GET", "/evaluation")).toEqual(measured);
  expect((await shop.ok("GET", "/population")).count).toBe(0);
});

it("is refreshed with the population, by the route and by the cron", async () => {
  const shop = await createShop(FREE, ITEMS);
  await addUsers(shop, "big", 20);
  await shop.ok("POST", "/population");
  const first = await shop.ok("GET", "/evaluation");
  expect(first.hitRate.population).toBe(1);
  await addUsers(shop, "small", 20);
  await worker.scheduled(createScheduledController(), { ...env, ...deployment });
  expect((await shop.ok("GET", "/evaluation")).hitRate.population).toBeLessThan(0.8);
});

it("describes segments, places users, and forgets a segment once too few are left", async () => {
  const shop = await createShop(FREE, ITEMS);
  await addUsers(shop, "big", 30);
  await addUsers(shop, "small", 10);
  const found = await shop.ok("GET", "/segments");
  expect(found.segments).toMatchObject([
    { share: 0.75, users: 30 },
    { share: 0.25, users: 10 },
  ]);
  expect(found.segments[0].favourites[0]).toEqual({ id: "b", meta: { name: "B" } });
  expect(found.segments[1].favourites[0].id).toBe("c");
  for (const { weight, others } of found.segments[0].standsOut)
    expect(weight).toBeGreaterThan(others);
  expect(await shop.ok("GET", "/segments")).toEqual(found);
  expect((await shop.ok("GET", "/users/secret-small3/segment")).segment).toBe(1);
  expect((await shop.ok("GET", "/users/new/segment")).chances[0]).toBeCloseTo(0.75);

  await shop.ok("POST", "/evaluation");
  expect(await storedReports(shop)).toHaveLength(2);
  expect((await storedReports(shop)).join()).not.toContain("secret");
  await shop.ok("DELETE", "/users/secret-small0");
  expect((await shop.ok("GET", "/segments")).segments).toMatchObject([{ users: 39 }]);
});

it("is out of a device's reach, and goes with its model", async () => {
  const shop = await createShop(FREE, ITEMS);
  const token = await shop.token("u");
  for (const path of ["evaluation", "segments"])
    expectProblem(await call(token, "GET", `/v1/models/m/${path}`), 403);
  const count = () => env.DB.prepare("select count(*) rows from reports").first("rows");
  const before = await count();
  await shop.ok("POST", "/evaluation");
  expect(await count()).toBe(before + 1);
  await shop.ok("DELETE", "");
  expect(await count()).toBe(before);
});
