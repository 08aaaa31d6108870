// Whether each database can serve, and how full it is.
import { getTableName, is, Table } from "drizzle-orm";
import { columnsOf, query } from "../query.ts";
import * as schema from "../schema.ts";
import type { Cluster } from "./cluster.ts";

/** D1's, on the paid plan. */
const MOST_BYTES = 10e9;

/** Fails, with the mend, if a database is out of reach or lacks a migration. It reads no row. */
export function readSizes(cluster: Cluster) {
  const probes = Object.values<unknown>(schema)
    .filter((each) => is(each, Table))
    .map((table) => query(`select ${columnsOf(table, "t")} from ${getTableName(table)} t limit 0`));
  return Promise.all(
    cluster.first(cluster.size).map(async (database) => {
      const [{ meta }] = await database.batch(probes);
      return { name: database.name, bytes: meta.size_after, share: meta.size_after / MOST_BYTES };
    }),
  );
}
