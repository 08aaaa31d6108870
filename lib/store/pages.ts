import { type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";

/** A page of large rows ends once it has passed this. */
export const PAGE_BYTES = 2 * 1024 * 1024;

export interface PageRequest<Cursor = string> {
  readonly limit: number;
  readonly cursor?: Cursor;
}

export interface Page<Row> {
  readonly rows: Row[];
  /** The cursor of the next page, or null on the last one. */
  readonly next: string | null;
}

/** `rows` must have been read with a limit of one more than the page's. */
export function toPage<Row>(rows: Row[], limit: number, cursorOf: (row: Row) => string): Page<Row> {
  return {
    rows: rows.slice(0, limit),
    next: rows.length > limit ? cursorOf(rows[limit - 1]) : null,
  };
}

/**
 * Splits the rows that match `where`, in the order of `key`, into a page and the rest. The page ends
 * at `limit` rows, or once their sizes have passed `bytes`.
 */
export function splitPage(
  key: SQLiteColumn,
  size: SQL,
  where: SQL | undefined,
  limit: number,
  bytes = PAGE_BYTES,
): { page: SQL; rest: SQL } {
  const last = sql`(select max(key) from (select key, sum(size) over (order by key) - size earlier
    from (select ${key} key, ${size} size from ${key.table} where ${where} order by ${key} limit ${limit}))
    where earlier < ${bytes})`;
  // SQLite takes the first lower bound that it meets as the start of its search.
  return { page: sql`${where} and ${key} <= ${last}`, rest: sql`${key} > ${last} and ${where}` };
}

/** For the rows of `splitPage`, and at least one of the rest if there are any. */
export function joinPage<Row extends { id: string }>([rows, rest]: [Row[], unknown[]]): Page<Row> {
  return { rows, next: rest.length > 0 ? rows[rows.length - 1].id : null };
}
