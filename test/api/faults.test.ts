// A failure before and after each D1 call of each route that writes, and then a retry.
import { env } from "cloudflare:workers";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { forgetAll } from "../../lib/store/cache.ts";
import { dumpAll, intercept, restoreAll, startAfresh } from "./databases.ts";
import { operations } from "./documented.ts";
import { ATTRIBUTES, CSV, call, choice, createShop, ITEMS, spreadOver } from "./service.ts";

const LAYOUT = {
  screen: { width: 10, height: 10 },
  root: { id: "only", options: [{ id: "o", width: 1, height: 1, values: ITEMS[0].values }] },
};
const ONCE = { "Idempotency-Key": "once" };

/** Bodies, by operation. One that takes a body and is not here fails its test. */
const BODIES = {
  createProject: { name: "new" },
  updateProject: { monthlyCap: 99 },
  createKey: {},
  createProjectKey: {},
  createToken: { model: "m", user: "u" },
  putModel: { attributes: [...ATTRIBUTES, { name: "more", type: "number", default: 0 }] },
  upsertItems: [{ ...ITEMS[0], id: "new" }, ITEMS[1]],
  patchItems: { update: [{ id: "a", values: { price: 250 } }], delete: ["b"] },
  putLayout: { ...LAYOUT, screen: { width: 20, height: 20 } },
  answer: [choice("c", "a", "new"), { id: "move", type: "slider", attribute: "price", to: 70 }],
  importStudy: [
    "respondent,task,item,chosen",
    ...[..."uxy"].flatMap((user) => [`${user},1,c,1`, `${user},1,d,0`]),
  ].join("\n"),
  mergeUser: { from: "x" },
  render: { layout: "a" },
};

// Moving users has tests of its own.
const writes = operations.filter(
  ({ method, path }) => method !== "GET" && path !== "/v1/databases",
);

/** What is random, is the time, or only says when a memory is stale. A ranking checks the items' log. */
const INCIDENTAL =
  /^(\w+_at|epoch|\w*revision|scales_for|tag|cache|cache_key|change_counts|item_pages|log_end)$/;

async function stateOf(shop) {
  const dumps = await dumpAll();
  const published = ({ change_counts }) =>
    change_counts.filter(
      ({ model_uid }) => model_uid === "" || dumps[0].models.some(({ uid }) => uid === model_uid),
    );
  for (const dump of dumps) expect(published(dump)).toEqual(published(dumps[0]));
  forgetAll();
  const ranking = (await shop.send("POST", "/users/nobody/rank")).body;
  return JSON.parse(
    JSON.stringify([dumps, ranking], (key, value) =>
      key === "text"
        ? value.replace(/"madeAt":\d+/, "")
        : INCIDENTAL.test(key)
          ? value === null && key.endsWith("_at")
          : value,
    ),
  );
}

describe.each([1, 3])("on %i databases", (count) => {
  let [shop, keyId, start] = [];

  beforeAll(async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    await startAfresh();
    await spreadOver(count);
    shop = await createShop();
    keyId = (await call(shop.key, "GET", "/v1/keys")).body.keys[0].id;
    await call(shop.key, "POST", "/v1/keys");
    await shop.ok("PUT", "/layouts/a", LAYOUT);
    for (const user of "uvwxyz0123")
      await shop.ok("POST", `/users/${user}/answers`, choice("a", "b", "a"));
    await shop.ok("POST", "/population");
    await shop.ok("POST", "/users/x/answers", [choice("d", "b", "1"), choice("c", "b", "2")]);
    await shop.ok("DELETE", "/users/x/answers/2");
    start = await dumpAll();
  });

  it.each(writes)(
    "$operationId ends as a clean run does",
    async ({ method, path, operationId, security }) => {
      const target = path
        .replace("{project}", shop.id)
        .replace("keys/{id}", `keys/${keyId}`)
        .replace("{model}", "m")
        .replace("{user}", "u")
        .replace(/{id}|{layout}/, "a");
      const key = "adminKey" in security[0] ? env.ADMIN_KEY : shop.key;
      const send = (options?) =>
        call(key, method, target, BODIES[operationId], {
          ...options,
          headers: { ...ONCE, ...(operationId === "importStudy" && CSV.headers) },
        });

      await restoreAll(start);
      let trips = 0;
      const clean = await send(intercept((_, run) => ++trips && run()));
      expect(clean.status, JSON.stringify(clean.body)).toBeLessThan(300);
      const expected = await stateOf(shop);

      for (let point = 0; point < trips; point++) {
        // The caller retries the first two. The service itself retries the last.
        for (const fault of ["before", "after", "Network connection lost"]) {
          await restoreAll(start);
          let made = 0;
          const faulty = await send(
            intercept(async (_, run) => {
              if (made++ !== point) return run();
              if (fault !== "before") await run();
              throw new Error(`D1_ERROR: ${fault}`);
            }),
          );
          const what = `${fault} at call ${point}`;
          expect(made, what).toBeGreaterThan(point);
          const last = faulty.status >= 500 ? await send() : faulty;
          if (fault.startsWith("Network")) expect(faulty.status, what).toBeLessThan(500);
          // What was deleted, the key included, is not there for the retry.
          expect(last.status, what).toBeOneOf(
            method === "DELETE" ? [clean.status, 401, 404] : [clean.status],
          );
          expect(last.body.key, what).toBe(clean.body.key);
          expect(last.body.weights, what).toEqual(clean.body.weights);
          expect(await stateOf(shop), what).toEqual(expected);
        }
      }
    },
  );
});
