// Drizzle over a connection, for the queries that are not hot.
import type { BatchItem } from "drizzle-orm/batch";
import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";
import type { Connection } from "./connection.ts";
import type { Query } from "./statement.ts";

export type Database = DrizzleD1Database;
export type Statement = BatchItem<"sqlite">;

/** Every query goes as a batch, where rows come keyed by column: give each column its own name. */
export function openDatabase(connection: Connection): Database {
  const bound = (query: Query<unknown>) => {
    const run = async (): Promise<D1Result> => (await connection.batch([query]))[0];
    const raw = async (): Promise<unknown[][]> =>
      (await run()).results.map((row) => Object.values(row as object));
    return { ...query, run, all: run, raw };
  };
  const client = {
    prepare: (text: string) => ({ bind: (...params: unknown[]) => bound({ sql: text, params }) }),
    batch: (queries: Query<unknown>[]) => connection.batch(queries),
  };
  return drizzle(client as unknown as D1Database);
}

/** Runs `writes` and then `reads` as one atomic round trip, and gives the results of `reads`. */
export async function transact<const Reads extends readonly [Statement, ...Statement[]]>(
  db: Database,
  writes: readonly Statement[],
  reads: Reads,
): Promise<{ [K in keyof Reads]: Reads[K]["_"]["result"] }> {
  const [first, ...rest] = [...writes, ...reads];
  const results = await db.batch([first, ...rest]);
  return results.slice(writes.length) as never;
}
