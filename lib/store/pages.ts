import { type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Database } from "./database.ts";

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

/** The rows that match `where`, by id. The page ends at `limit` rows, or once their sizes pass its bytes. */
export async function readPage<Table extends SQLiteTable & { id: SQLiteColumn }>(
  db: Database,
  table: Table,
  where: SQL | undefined,
  size: SQL,
  limit: number,
): Promise<Page<Table["$inferSelect"]>> {
  const { id } = table;
  const last = sql`(select max(id) from (select id, sum(size) over (order by id) - size earlier
    from (select ${id} id, ${size} size from ${table} where ${where} order by ${id} limit ${limit}))
    where earlier < ${PAGE_BYTES})`;
  const [rows, rest] = await db.batch([
    db
      .select()
      .from(table as SQLiteTable)
      .where(sql`${where} and ${id} <= ${last}`)
      .orderBy(id),
    // SQLite takes the first lower bound that it meets as the start of its search.
    db
      .select({ id })
      .from(table as SQLiteTable)
      .where(sql`${id} > ${last} and ${where}`)
      .limit(1),
  ]);
  return { rows, next: rest.length > 0 ? String(rows[rows.length - 1].id) : null };
}
