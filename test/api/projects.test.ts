import { env } from "cloudflare:workers";
import { afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { dumpAll, intercept, runOn, startAfresh } from "./databases.ts";
import {
  ATTRIBUTES,
  admin,
  call,
  choice,
  createShop,
  expectProblem,
  runUpkeep,
  spreadOver,
} from "./service.ts";

const USERS = ["u", "v", "w", "x", "y", "z"];
const WEIGHTS = "/v1/models/m/users/u/weights";

afterEach(() => vi.useRealTimers());

describe("projects", () => {
  it("store only a hash of the key", async () => {
    const { id, key } = await createShop();
    const stored = JSON.stringify(await dumpAll());
    expect(stored).toContain(id);
    expect(stored).not.toContain(key);
  });

  it("have default settings, which a PATCH changes one at a time", async () => {
    const { key, ...project } = (await admin("POST", "/projects", { name: "app" })).body;
    expect(project).toMatchObject({ rateLimit: 500, monthlyCap: null, pricePer1000: null });
    const path = `/projects/${project.id}`;
    expect((await admin("PATCH", path, {})).body).toEqual(project);
    await admin("PATCH", path, { monthlyCap: 5 });
    await admin("PATCH", path, { name: "new" });
    expect((await admin("GET", path)).body).toEqual({ ...project, name: "new", monthlyCap: 5 });
    expectProblem(await admin("PATCH", path, { rateLimit: 0 }), 422, "rateLimit");
  });

  it("are listed in pages", async () => {
    const ids = [(await createShop()).id, (await createShop()).id];
    const first = (await admin("GET", "/projects?limit=1")).body;
    const rest = (await admin("GET", `/projects?cursor=${first.next}`)).body;
    expect(first.projects).toHaveLength(1);
    expect([...first.projects, ...rest.projects].map(({ id }) => id)).toEqual(
      expect.arrayContaining(ids),
    );
  });

  it("do not see each other's models, items or users", async () => {
    const [one, other] = [await createShop(), await createShop(undefined, [])];
    await one.ok("POST", "/users/u/answers", choice("b", "a"));
    expect((await other.ok("GET", "/users/u/weights")).answers).toBe(0);
    expect((await other.ok("POST", "/users/u/rank")).items).toEqual([]);
    await other.ok("DELETE", "");
    expectProblem(await other.send("GET", "/users/u/weights"), 404);
    expect((await one.ok("GET", "/users/u/weights")).answers).toBe(1);
  });

  it("have a limit of models", async () => {
    const { id, key, ok } = await createShop();
    const sql = `with recursive n(i) as (select 2 union all select i + 1 from n where i < 1000)
      insert into models (project_id, id, uid, definition, revision, item_count, catalog_bytes)
      select ?1, i, ?1 || i, '{}', '', 0, 0 from n`;
    await runOn(env.DB, [{ sql, params: [id] }]);
    expectProblem(await call(key, "PUT", "/v1/models/more", { attributes: ATTRIBUTES }), 413);
    expect((await ok("PUT", "", { attributes: ATTRIBUTES, learner: "bayesian" })).learner).toBe(
      "bayesian",
    );
  });
});

describe("keys", () => {
  it("rotate: both work until the old one is revoked, and the last cannot be", async () => {
    const shop = await createShop();
    const made = (await call(shop.key, "POST", "/v1/keys", { name: "next" })).body;
    const { keys } = (await call(made.key, "GET", "/v1/keys")).body;
    expect(keys.map(({ name }) => name).sort()).toEqual(["First key", "next"]);
    expect(JSON.stringify(keys)).not.toContain(made.key);
    const old = keys.find(({ id }) => id !== made.id);
    for (const key of [shop.key, made.key])
      expect((await call(key, "GET", WEIGHTS)).status).toBe(200);
    for (const _ of [1, 2])
      expect((await call(made.key, "DELETE", `/v1/keys/${old.id}`)).status).toBe(204);
    expect((await call(shop.key, "GET", WEIGHTS)).body.detail).toContain("revoked");
    expectProblem(await call(made.key, "DELETE", `/v1/keys/${made.id}`), 409);
    expect((await call(made.key, "GET", WEIGHTS)).status).toBe(200);
  });

  it("can all be revoked by the operator, who can then make another", async () => {
    const shop = await createShop();
    const path = `/projects/${shop.id}/keys`;
    await admin("DELETE", `${path}/${(await admin("GET", path)).body.keys[0].id}`);
    expectProblem(await call(shop.key, "GET", WEIGHTS), 401);
    expect((await call((await admin("POST", path)).body.key, "GET", WEIGHTS)).status).toBe(200);
    expectProblem(await admin("POST", "/projects/none/keys"), 404);
  });

  it("come again for the same Idempotency-Key, but not once revoked", async () => {
    const [shop, other] = [await createShop(), await createShop()];
    const make = (key) =>
      call(key, "POST", "/v1/keys", {}, { headers: { "Idempotency-Key": "1" } });
    const { body } = await make(shop.key);
    expect((await make(shop.key)).body).toEqual(body);
    expect((await make(other.key)).body.key).not.toBe(body.key);
    await call(shop.key, "DELETE", `/v1/keys/${body.id}`);
    expectProblem(await make(shop.key), 409);
    expectProblem(await call(body.key, "GET", WEIGHTS), 401);
  });

  it("have a limit", async () => {
    const { key } = await createShop();
    for (let count = 1; count < 100; count++) await call(key, "POST", "/v1/keys");
    expectProblem(await call(key, "POST", "/v1/keys"), 413);
    expect((await call(key, "GET", "/v1/keys")).body.keys).toHaveLength(100);
  });
});

describe("tokens", () => {
  it("last an hour unless told, and a day at most", async () => {
    const shop = await createShop();
    const token = await shop.token("u");
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_590_000 });
    expect((await call(token, "GET", WEIGHTS)).status).toBe(200);
    vi.advanceTimersByTime(10_000);
    expect((await call(token, "GET", WEIGHTS)).body.detail).toContain("expired");
    const request = { model: "m", user: "u", expiresIn: 86_401 };
    expectProblem(await call(shop.key, "POST", "/v1/tokens", request), 422, "expiresIn");
  });

  it("take a smaller body than keys do", async () => {
    const shop = await createShop();
    const body = { items: Array(100_000).fill("a".repeat(10)) };
    const path = "/v1/models/m/users/u/rank";
    expectProblem(await call(await shop.token("u"), "POST", path, body), 413);
    expect((await call(shop.key, "POST", path, body)).status).toBe(200);
  });

  it("die with their model, and with the admin key", async () => {
    const shop = await createShop();
    const token = await shop.token("u");
    expect((await call(token, "GET", WEIGHTS)).status).toBe(200);
    const bindings = { ADMIN_KEY: "another-admin-key-for-the-tests" };
    expectProblem(await call(token, "GET", WEIGHTS, undefined, { bindings }), 401);
    await shop.ok("DELETE", "");
    await shop.ok("PUT", "", { attributes: ATTRIBUTES });
    expectProblem(await call(token, "GET", WEIGHTS), 401);
  });
});

describe.each([1, 3])("deleting, on %i databases,", (count) => {
  beforeAll(async () => {
    await startAfresh();
    await spreadOver(count);
  });
  const ownedRows = async () =>
    (await dumpAll()).flatMap(
      ({ answers, users, items, item_pages, populations, models, deletions }) =>
        [answers, users, items, item_pages, populations, models, deletions].flat(),
    );

  it("a project takes its rows and keys, and leaves its bill", async () => {
    const shop = await createShop({ attributes: [{ name: "x", type: "number" }] }, [
      { id: "a", values: { x: 1 } },
      { id: "b", values: { x: 2 } },
    ]);
    for (const user of USERS) await shop.ok("POST", `/users/${user}/answers`, choice("b", "a"));
    await shop.ok("POST", "/population");
    expect((await admin("DELETE", `/projects/${shop.id}`)).status).toBe(204);
    expect(await ownedRows()).toEqual([]);
    expectProblem(await shop.send("POST", "/users/v/answers", choice("a", "b")), 401);
    expectProblem(await admin("GET", `/projects/${shop.id}`), 404);
    expect((await admin("GET", "/projects")).body.projects).toEqual([]);
    expect((await admin("GET", "/billing")).body.projects).toMatchObject([
      { total: { answers: 6 } },
    ]);
  });

  it("a large model goes in bounded steps, which the cron finishes", async () => {
    const shop = await createShop();
    const sql = `with recursive n(i) as (select 1 union all select i + 1 from n where i < 45000)
      insert into users (model_uid, id, epoch, version, answer_count) select uid, i, i, 0, 0 from n, models`;
    await runOn(env.DB, [{ sql, params: [] }]);
    let most = 0;
    const watched = intercept(async (_, run) => {
      const results = await run();
      most = Math.max(most, ...results.map(({ meta }) => meta.changes));
      return results;
    });
    await shop.ok("DELETE", "", undefined, watched);
    expect(most).toBe(1000);
    expect((await ownedRows()).length).toBeGreaterThan(1000);
    expectProblem(await shop.send("GET", "/users/1/weights"), 404);
    await runUpkeep();
    expect(await ownedRows()).toEqual([]);
  });
});
