import { createScheduledController } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import worker from "../../functions/index.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { intercept, measure, runOn } from "./databases.ts";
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
    it("gives new users its mean, and leaves earlier users as they were", async () => {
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
      expect(await ok("POST", "/users/fan0/solve")).toMatchObject(earlier.body);
      expect((await send("GET", "/users/fan0/weights")).headers.get("ETag")).toBe(
        earlier.headers.get("ETag"),
      );

      const { ids, question, ...pinned } = await ok(
        "POST",
        "/users/late/answers",
        choice("a", "d"),
      );
      await ok("DELETE", "/population");
      expect(await ok("GET", "/users/new/weights")).toEqual(own);
      await env.DB.prepare("update users set cache_key = null").run();
      forgetAll();
      expect(await ok("GET", "/users/late/weights")).toEqual(pinned);
      expect((await ok("DELETE", `/users/late/answers/${ids[0]}`)).weights).toEqual(
        population.mean,
      );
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

it("samples users through an index, however many there are", async () => {
  const shop = await createShop();
  await shop.ok("POST", "/users/u/answers", choice("b", "a"));
  await runOn(env.DB, [
    {
      sql: `with recursive n(i) as (select 1 union all select i + 1 from n where i < 20000)
        insert into users (model_uid, id, epoch, version, answer_count)
        select uid, i, hex(randomblob(12)), 1, 0 from n, models where project_id = ?`,
      params: [shop.id],
    },
  ]);
  const { read } = await measure((options) => shop.ok("POST", "/population", undefined, options));
  expect(read).toBeLessThan(10_000);
});

it("a fit that began before the presets changed does not take effect", async () => {
  const shop = await createShop();
  await addScreenLovers(shop, 12);
  const changing = intercept(async (text, run) => {
    if (text.includes('into "priors"'))
      await shop.ok("PUT", "", { attributes: ATTRIBUTES, prior: { weights: { screen: -1 } } });
    return run();
  });
  await shop.ok("POST", "/population", undefined, changing);
  expect((await shop.ok("GET", "/users/new/weights")).weights.screen).toBeCloseTo(-1, 12);
  expect((await shop.ok("POST", "/population")).count).toBe(12);
});
