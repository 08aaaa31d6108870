// Rows as they were stored under the first migration, taken through each later one.
import { applyD1Migrations } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, it } from "vitest";
import { shardKeyOf } from "../../lib/store/shards/placement.ts";
import { deployment, dumpDatabase, restoreDatabase } from "./databases.ts";
import stored from "./first-format.json";
import { admin, call, choice, spreadOver } from "./service.ts";

it("a populated database survives every migration, and then serves and grows", async () => {
  const database = env.SPARE_3;
  const [first, ...later] = env.MIGRATIONS;
  await applyD1Migrations(database, [first]);
  await restoreDatabase(database, stored.rows);
  expect(Object.values(await dumpDatabase(database)).every((rows) => rows.length > 0)).toBe(true);
  await applyD1Migrations(database, later);
  const { answers, items, layouts, users } = await dumpDatabase(database);
  expect(stored.rows).toMatchObject({ answers, layouts });
  expect(items).toMatchObject(stored.rows.items);
  expect(users.map(({ id, shard_key }) => [id, shard_key])).toEqual(
    stored.rows.users.map(({ id }) => [id, shardKeyOf(id)]),
  );

  deployment.DB = database;
  const send = (method, path, body?) => call(stored.key, method, `/v1/models/m${path}`, body);
  for (const count of [1, 2]) {
    await spreadOver(count);
    for (const [path, reply] of Object.entries(stored.replies)) {
      // What is learned is not stored: release.test.ts follows it.
      const { weights, importance, confidence, mean, spread, state, ...kept } = reply;
      expect((await send("GET", path)).body, path).toMatchObject(kept);
    }
  }
  expect((await admin("GET", "/projects")).body.projects).toMatchObject([{ rateLimit: 500 }]);
  expect((await send("POST", "/users/u0/answers", choice("a", "b", "undone"))).body.answers).toBe(
    1,
  );
  expect((await send("POST", "/users/u0/answers", choice("a", "b"))).body.answers).toBe(2);
});
