import { env } from "cloudflare:workers";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { seededRandom } from "../../lib/math/random.ts";
import { forgetAll } from "../../lib/store/cache.ts";
import { BUCKETS, bucketsToMove, homeAmong, shardKeyOf } from "../../lib/store/shards/placement.ts";
import {
  atEachTrip,
  bind,
  dumpAll,
  intercept,
  restoreAll,
  runOn,
  startAfresh,
} from "./databases.ts";
import {
  admin,
  call,
  choice,
  createShop,
  expectProblem,
  runUpkeep,
  spreadOver,
} from "./service.ts";

const USERS = Array.from({ length: 2000 }, (_, k) => `user${k}`);
const LAST = bucketsToMove({ from: 1, to: 2, cursor: 0 }).at(-1);
const [MOVER, ERASED, NEIGHBOUR] = USERS.filter((id) => shardKeyOf(id) === LAST);

beforeEach(startAfresh);

/** Leaves only the last bucket to move. */
async function nearlyGrown() {
  bind(2);
  await runOn(env.DB, [{ sql: "insert into placement values (0, 0, 1, 2, ?)", params: [LAST] }]);
}

const countRows = async (table) => (await dumpAll()).map((dump) => dump[table].length);

describe("placement", () => {
  it("spreads ordinary ids evenly", () => {
    for (const name of [(k) => `user${k}`, String, (k) => `${k.toString(36)}@example.org`]) {
      const counts = Object.values(
        Object.groupBy(Array(25_600).keys(), (k) => shardKeyOf(name(k))),
      );
      expect(counts).toHaveLength(BUCKETS);
      expect(Math.max(...counts.map(({ length }) => length))).toBeLessThan(150);
    }
  });

  it("is part of the stored format", () => {
    expect(["u", "user1", "日本 😀"].map(shardKeyOf)).toEqual([91, 11, 3]);
    expect([0, 100, 200, 255].map((bucket) => homeAmong(5, bucket))).toEqual([0, 2, 3, 4]);
  });

  it("gives each database an even share, and moves buckets only to the new one", () => {
    for (let count = 2; count <= BUCKETS; count++) {
      const shares = Array(count).fill(0);
      for (let bucket = 0; bucket < BUCKETS; bucket++) {
        const home = homeAmong(count, bucket);
        if (home !== homeAmong(count - 1, bucket)) expect(home).toBe(count - 1);
        shares[home]++;
      }
      expect(Math.max(...shares) - Math.min(...shares)).toBeLessThanOrEqual(1);
    }
  });
});

it("adds databases under traffic, with two callers and random failures, and loses nothing", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const shop = await createShop();
  const random = seededRandom("growth");
  const logs = new Map(USERS.slice(0, 60).map((user) => [user, []]));
  let [sent, frozen] = [0, 0];
  const answer = async (user) => {
    const id = `n${sent++}`;
    const { status } = await shop.send("POST", `/users/${user}/answers`, choice("a", "b", id));
    expect(status).toBeOneOf([200, 503]);
    if (status === 200) logs.get(user).push(id);
    else frozen++;
    expect((await shop.ok("GET", `/users/${user}/weights`)).answers).toBe(logs.get(user).length);
  };
  for (const user of logs.keys()) await answer(user);
  const flaky = async (_, run) => {
    if (random() < 0.005) throw new Error("D1_ERROR: before");
    const results = await run();
    if (random() < 0.005) throw new Error("D1_ERROR: after");
    return results;
  };
  for (const count of [2, 3]) {
    bind(count);
    let done = false;
    const drive = async () => {
      while (!done)
        done ||=
          (await admin("POST", "/databases", undefined, intercept(flaky))).body.done === true;
    };
    const traffic = async () => {
      while (!done) {
        await answer(USERS[Math.floor(random() * logs.size)]);
        expect((await shop.ok("GET", "/users")).users).toHaveLength(logs.size);
      }
    };
    await Promise.all([drive(), drive(), traffic()]);
  }
  expect((await admin("GET", "/databases")).body).toEqual({
    bound: 3,
    inUse: 3,
    bucketsLeft: 0,
    done: true,
    sizes: expect.any(Array),
  });
  forgetAll();
  for (const [user, ids] of logs)
    expect((await shop.ok("GET", `/users/${user}/export`)).answers.map(({ id }) => id)).toEqual(
      ids,
    );
  expect(await shop.billed()).toBe(sent - frozen);
  expect((await countRows("answers")).reduce((sum, rows) => sum + rows)).toBe(sent - frozen);
  expect(Math.min(...(await countRows("users")))).toBeGreaterThan(10);
  expect((await shop.ok("POST", "/population")).count).toBe(logs.size);
});

describe("a bucket's move", () => {
  async function prepare() {
    const shop = await createShop();
    await shop.ok("POST", `/users/${MOVER}/answers`, [
      choice("a", "b", "1"),
      choice("c", "b", "2"),
    ]);
    await shop.ok("DELETE", `/users/${MOVER}/answers/1`);
    const dead = await shop.token(ERASED);
    await shop.ok("DELETE", `/users/${ERASED}`);
    await nearlyGrown();
    return { shop, dead };
  }

  /** Calls `interrupt` around the given round trip of a move. False if there were fewer. */
  async function moveWith(point, interrupt) {
    let trips = 0;
    await admin(
      "POST",
      "/databases",
      undefined,
      intercept((_, run) => (trips++ === point ? interrupt(run) : run())),
    );
    return trips > point;
  }

  it("can stop after any round trip: reads go on, no write is lost, and the cron ends it", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const { shop, dead } = await prepare();
    const [start, exported] = [await dumpAll(), await shop.ok("GET", `/users/${MOVER}/export`)];
    const statuses = new Set();
    for (let point = 0; ; point++) {
      await restoreAll(start);
      await shop.ok("GET", `/users/${MOVER}`);
      const stop = (run) => run().then(() => Promise.reject(new Error("D1_ERROR: stopped")));
      if (!(await moveWith(point, stop))) break;
      expect(await shop.ok("GET", `/users/${MOVER}/export`)).toEqual(exported);
      expect((await shop.ok("GET", "/users")).users).toHaveLength(1);
      const { status, headers } = await shop.send(
        "POST",
        `/users/${MOVER}/answers`,
        choice("d", "b"),
      );
      statuses.add(`${status} ${headers.get("Retry-After")}`);
      await runUpkeep();
      const late = await shop.ok("POST", `/users/${MOVER}/answers`, choice("a", "b", "1"));
      expect(late.answers).toBe(status === 200 ? 2 : 1);
      expectProblem(await call(dead, "GET", `/v1/models/m/users/${ERASED}`), 401);
      expect([await countRows("users"), await countRows("erasures")]).toEqual([
        [0, 1],
        [0, 1],
      ]);
    }
    expect(statuses).toEqual(new Set(["200 null", "503 1"]));
  });

  it("does not bring back a user who was erased while a slow caller was overtaken", async () => {
    const { shop } = await prepare();
    const start = await dumpAll();
    const overtake = async (run) => {
      const results = await run();
      await spreadOver(2);
      await shop.ok("DELETE", `/users/${MOVER}`);
      return results;
    };
    for (let point = 0; await moveWith(point, overtake); point++) {
      expect([await countRows("users"), await countRows("answers")]).toEqual([
        [0, 0],
        [0, 0],
      ]);
      await restoreAll(start);
    }
  });

  it("leaves nothing of a user who is erased before the old copy is purged", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const { shop } = await prepare();
    const start = await dumpAll();
    let doubled = 0;
    await atEachTrip(async (at) => {
      await restoreAll(start);
      await admin(
        "POST",
        "/databases",
        undefined,
        at(() => Promise.reject(new Error("D1_ERROR: stopped"))),
      );
      const before = await countRows("answers");
      // While the bucket is frozen, the erasure is told to come back.
      if ((await shop.send("DELETE", `/users/${MOVER}`)).status === 503) return;
      if (before.every((count) => count > 0)) doubled++;
      expect(await countRows("answers")).toEqual([0, 0]);
    });
    expect(doubled).toBeGreaterThan(0);
  });

  it("leaves nothing of a model that is deleted on the way", async () => {
    const { shop } = await prepare();
    const start = await dumpAll();
    const deleting = async (run) => {
      const results = await run();
      await shop.ok("DELETE", "");
      return results;
    };
    for (let point = 0; await moveWith(point, deleting); point++) {
      await runUpkeep();
      for (const table of ["users", "answers", "deletions"])
        expect(await countRows(table)).toEqual([0, 0]);
      await restoreAll(start);
    }
  });

  it("goes in pages, by rows and by bytes", async () => {
    const shop = await createShop();
    for (const user of [MOVER, NEIGHBOUR])
      await shop.ok("POST", `/users/${user}/answers`, choice("a", "b"));
    const sql = `with recursive n(i) as (select 2 union all select i + 1 from n where i < 9000)
      insert into answers select model_uid, user_id, i, i, '', 0,
        iif(i < 30, json_object('pad', printf('%.*c', 200000, '"')), body) from n, answers`;
    await runOn(env.DB, [{ sql, params: [] }]);
    await nearlyGrown();
    const [{ answers }] = await dumpAll();
    let [most, mostRead] = [0, 0];
    const watched = intercept(async (_, run) => {
      const results = await run();
      most = Math.max(most, JSON.stringify(results).length);
      // Of the calls that read a page to copy.
      if (results[0].results.length > 1) mostRead = Math.max(mostRead, results[0].meta.rows_read);
      return results;
    });
    expect((await admin("POST", "/databases", undefined, watched)).body.done).toBe(true);
    expect((await dumpAll()).map((dump) => dump.answers)).toEqual([[], answers]);
    expect(most).toBeLessThan(6e6);
    expect(mostRead).toBeLessThan(8 * 2000);
  });
});

describe("a wrong binding", () => {
  it.each([
    ["the same database twice", env.DB, "in use as DB", 409],
    ["a database with no tables", env.SPARE_3, "DB_1 lacks tables", 503],
  ])("of %s is refused before anything moves", async (_, DB_1, detail, status) => {
    const shop = await createShop();
    await shop.ok("POST", `/users/${MOVER}/answers`, choice("a", "b"));
    const options = { bindings: { DB_1 } };
    const reply = await admin("POST", "/databases", undefined, options);
    expectProblem(reply, status);
    expect(reply.body.detail).toContain(detail);
    expect(
      (await shop.ok("POST", `/users/${MOVER}/answers`, choice("a", "b"), options)).answers,
    ).toBe(2);
    await shop.ok("POST", "/items", [], options);
  });

  it("of an empty database, or none, in place of a full one fails and does not start users afresh", async () => {
    const shop = await createShop();
    await shop.ok("POST", `/users/${MOVER}/answers`, choice("a", "b"));
    await nearlyGrown();
    await spreadOver(2);
    for (const DB_1 of [env.SPARE_2, undefined]) {
      const options = { bindings: { DB_1 } };
      expectProblem(await shop.send("GET", `/users/${MOVER}/weights`, undefined, options), 503);
      expectProblem(
        await shop.send("POST", `/users/${MOVER}/answers`, choice("a", "b"), options),
        503,
      );
    }
  });
});
