// The real local databases: binding them, watching their round trips, and saving their rows.

import { env } from "cloudflare:workers";
import { LRUCache } from "lru-cache";
import { vi } from "vitest";
import { forgetAll } from "../../lib/store/cache.ts";

/** Bindings that every call gets. */
export const deployment = {};

const ALL = [env.DB, env.SPARE_1, env.SPARE_2];

export function bind(count) {
  deployment.DB_1 = count > 1 ? env.SPARE_1 : undefined;
  deployment.DB_2 = count > 2 ? env.SPARE_2 : undefined;
}

export function bound() {
  return [env.DB, deployment.DB_1, deployment.DB_2].filter(Boolean);
}

/** A binding whose sessions run `open(constraint)`'s `batch`, which is given `{sql, params}` queries. */
export function fakeBinding(open) {
  const prepare = (sql) => ({ bind: (...params) => ({ sql, params }) });
  return {
    withSession: (constraint) => ({ prepare, getBookmark: () => null, ...open(constraint) }),
  };
}

export function runOn(database, queries) {
  return database.batch(queries.map(({ sql, params }) => database.prepare(sql).bind(...params)));
}

/** Options for a call, by which each round trip goes through `around(values, run, position)`. */
export function intercept(around) {
  const bindings = bound().map((database, position) => [
    position === 0 ? "DB" : `DB_${position}`,
    fakeBinding(() => ({
      batch: (queries) =>
        around(
          queries.flatMap(({ params }) => params),
          () => runOn(database, queries),
          position,
        ),
    })),
  ]);
  return { bindings: Object.fromEntries(bindings) };
}

/** Runs `test` for each of a request's round trips. `at(interrupt)` gives options that interrupt that one. */
export async function atEachTrip(test) {
  for (let point = 0, isReached = true; isReached; point++) {
    let made = 0;
    await test(
      (interrupt) => intercept((_, run) => (made++ === point ? interrupt(run) : run())),
      point,
    );
    isReached = made > point;
  }
}

/** An interruption that does something else first. */
export const after = (action) => async (run) => {
  await action();
  return run();
};

/** What `send(options)` costs. A cache write is one that the reply does not wait for. */
export async function measure(send) {
  const cost = { trips: 0, cacheWrites: 0, read: 0, written: 0, largestCall: 0 };
  let hasReplied = false;
  const options = intercept(async (values, run) => {
    const results = await run();
    cost[hasReplied ? "cacheWrites" : "trips"]++;
    for (const { meta } of results) {
      cost.read += meta.rows_read;
      cost.written += meta.rows_written;
    }
    const sizes = [values, results].map((each) => new Blob([JSON.stringify(each)]).size);
    cost.largestCall = Math.max(cost.largestCall, ...sizes);
    return results;
  });
  await send({ bindings: { ...options.bindings, onReply: () => (hasReplied = true) } });
  return cost;
}

/** Runs `action` as another isolate would: it neither reads nor changes what this one has cached. */
export async function elsewhere(action) {
  const spies = ["get", "set", "delete"].map((name) =>
    vi.spyOn(LRUCache.prototype, name).mockImplementation(() => undefined),
  );
  try {
    return await action();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

export async function tableNames(database = env.DB) {
  const query =
    "select name from sqlite_master where type = 'table' and name not glob '_*' and name not glob 'sqlite_*' and name != 'd1_migrations'";
  return (await database.prepare(query).all()).results.map(({ name }) => name);
}

/** Every row, by table. */
export async function dumpDatabase(database = env.DB) {
  const names = await tableNames(database);
  const found = await database.batch(
    names.map((name) => database.prepare(`select * from ${name}`)),
  );
  return Object.fromEntries(names.map((name, index) => [name, found[index].results]));
}

export function dumpAll() {
  return Promise.all(bound().map((database) => dumpDatabase(database)));
}

export async function restoreDatabase(database, dump) {
  const queries = (await tableNames(database)).flatMap((name) => {
    const rows = dump[name] ?? [];
    const columns = Object.keys(rows[0] ?? {});
    const values = columns.map((column) => `value ->> '${column}'`);
    const sql = `insert into ${name} (${columns}) select ${values} from json_each(?)`;
    const inserts = rows.length > 0 ? [{ sql, params: [JSON.stringify(rows)] }] : [];
    return [{ sql: `delete from ${name}`, params: [] }, ...inserts];
  });
  await runOn(database, queries);
}

/** Also leaves the isolate cold. */
export async function restoreAll(dumps) {
  await Promise.all(dumps.map((dump, position) => restoreDatabase(ALL[position], dump)));
  forgetAll();
}

/** One empty database. */
export async function startAfresh() {
  await restoreAll([{}, {}, {}]);
  bind(1);
}
