import { type SQL, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";
import { nanoid } from "nanoid";

export type Database = DrizzleD1Database;
export type Statement = BatchItem<"sqlite">;

export function openDatabase(binding: D1Database): Database {
  return drizzle(binding);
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

/** For revisions, epochs and uids: 96 random bits. */
export function randomTag(): string {
  return nanoid(16);
}

/** At up to three bytes each, this stays under D1's 2 MB for one bound value. */
const CHUNK_CHARACTERS = 600_000;

/** D1 binds at most 100 values, so many rows go in as JSON arrays, a statement for each. */
export function jsonTables(rows: readonly (readonly unknown[])[]): SQL[] {
  const chunks: string[][] = [];
  let size = Infinity;
  for (const row of rows) {
    const text = JSON.stringify(row);
    size += text.length + 1;
    if (size > CHUNK_CHARACTERS) {
      chunks.push([]);
      size = text.length;
    }
    chunks[chunks.length - 1].push(text);
  }
  return chunks.map((chunk) => sql`json_each(${`[${chunk.join(",")}]`})`);
}
