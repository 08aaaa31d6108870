import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { forgetAll } from "../../lib/store/cache.ts";
import { Cluster } from "../../lib/store/shards/cluster.ts";
import { dumpDatabase, fakeBinding, restoreDatabase, runOn } from "./databases.ts";
import { call, choice, createShop } from "./service.ts";

const USER = "/v1/models/m/users/u";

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
    const read = () => cluster.main.batch([{ sql: "select 1", params: [] }]);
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
