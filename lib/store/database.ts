// Drizzle over a connection, for the queries that are not hot.
import { Buffer } from "node:buffer";
import { type SQL, sql } from "drizzle-orm";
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

/** With an escape for each character past U+00FF, any one of which doubles a whole batch's memory. */
export function toNarrowJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0100-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Takes an array from `toNarrowJson`. Only a copy makes V8 keep that in one byte a character. */
export function jsonTable(json: string): SQL {
  return sql`json_each(${Buffer.from(json, "latin1").toString("latin1")})`;
}
