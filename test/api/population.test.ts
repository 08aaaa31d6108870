import { createScheduledController } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import worker from "../../functions/index.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { savePopulation } from "../../lib/store/catalog/populations.ts";
import { readModel } from "../../lib/store/catalog/stored-model.ts";
import { Cluster } from "../../lib/store/shards/cluster.ts";
import { after, atEachTrip } from "./databases.ts";
import { ATTRIBUTES, choice, createShop } from "./service.ts";

async function addScreenLovers(shop, count, prefix = "fan") {
  for (let user = 0; user < count; user++) {
    await shop.ok("POST", `/users/${prefix}${user}/answers`, [
      choice("b", "a"),
      choice("d", "c"),
      choice("b", "c"),
    ]);
  }
}

const runCron = () => worker.scheduled(createScheduledController(), env);

describe.each(["max-margin", "bayesian"])(
  "the population prior, with the %s learner",
  (learner) => {
    it("gives new users its mean, and moves earlier users too", async () => {
      const shop = await createShop({ attributes: ATTRIBUTES, learner });
      const { ok, send } = shop;
      const own = await ok("GET", "/users/new/weights");
      expect(await ok("POST", "/population")).toMatchObject({
        count: 0,
        fittedAt: null,
        mean: own.weights,
      });
      await addScreenLovers(shop, 40);
      const earlier = await send("GET", "/users/fan0/weights");

      const population = await ok("POST", "/population");
      expect(population).toMatchObject({
        count: 40,
        spread: { brand: { acme: expect.any(Number) } },
      });
      expect(await ok("GET", "/population")).toEqual(population);
      expect((await ok("GET", "/users/new/weights")).weights).toEqual(population.mean);
      expect((await ok("POST", "/users/new/rank")).items[0].id).toBe("b");
      const followed = await ok("GET", "/users/fan0/weights");
      expect(followed.weights).not.toEqual(earlier.body.weights);
      await addScreenLovers(shop, 1, "late");
      expect((await ok("GET", "/users/late0/weights")).weights).toEqual(followed.weights);

      await ok("DELETE", "/population");
      expect(await ok("GET", "/users/new/weights")).toEqual(own);
      expect(await ok("GET", "/users/fan0/weights")).toEqual(earlier.body);
    });
  },
);

it("gives way to new presets, but outlasts other changes to the model", async () => {
  const shop = await createShop();
  await addScreenLovers(shop, 12);
  await shop.ok("POST", "/population");
  await shop.ok("PUT", "", { attributes: ATTRIBUTES, learner: "bayesian" });
  expect((await shop.ok("GET", "/population")).count).toBe(12);
  await shop.ok("PUT", "", { attributes: ATTRIBUTES, prior: { weights: { screen: -1 } } });
  expect((await shop.ok("GET", "/users/new/weights")).weights.screen).toBeCloseTo(-1, 12);
});

it("the cron refits a model when enough has happened, unless it has opted out", async () => {
  const [shop, optedOut] = [
    await createShop(),
    await createShop({ attributes: ATTRIBUTES, autoRefit: false }),
  ];
  await addScreenLovers(shop, 20);
  await addScreenLovers(optedOut, 3);
  const countAfterCron = async () => {
    await runCron();
    return (await shop.ok("GET", "/population")).count;
  };
  expect(await countAfterCron()).toBe(20);
  await addScreenLovers(shop, 1, "second");
  expect(await countAfterCron()).toBe(20);
  await addScreenLovers(shop, 3, "third");
  expect(await countAfterCron()).toBe(24);
  expect((await optedOut.ok("GET", "/population")).count).toBe(0);
});

it("a fit that began before the presets changed does not take effect", async () => {
  const shop = await createShop();
  await addScreenLovers(shop, 12);
  const presets = { attributes: ATTRIBUTES, prior: { weights: { screen: -1 } } };
  const counts = [];
  await atEachTrip(async (at) => {
    await shop.ok("PUT", "", { attributes: ATTRIBUTES });
    const changing = at(after(() => shop.ok("PUT", "", presets)));
    await shop.ok("POST", "/population", undefined, changing);
    counts.push((await shop.ok("GET", "/population")).count);
  });
  // The first began after the change, and the last met none.
  expect(counts).toEqual([12, ...Array(counts.length - 2).fill(0), 12]);
});

it("stores a population that is larger than a row of D1, and gives it back whole", async () => {
  const shop = await createShop();
  await addScreenLovers(shop, 12);
  const before = await shop.ok("POST", "/population");
  const cluster = new Cluster(env);
  const { uid } = await env.DB.prepare("select uid from models where project_id = ?")
    .bind(shop.id)
    .first();
  const [stored] = await readModel(cluster, { uid });
  const large = { ...stored.population, padding: "€😀".repeat(600_001) };
  await savePopulation(cluster, stored, large, 1);
  forgetAll();
  expect(
    JSON.stringify((await readModel(cluster, { uid }))[0].population) === JSON.stringify(large),
  ).toBe(true);
  expect((await shop.ok("GET", "/population")).mean).toEqual(before.mean);
  const sizes = "select max(octet_length(text)) most from populations";
  expect(await env.DB.prepare(sizes).first("most")).toBeLessThan(2e6);
});
