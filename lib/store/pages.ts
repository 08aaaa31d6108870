// Every listing is read a page at a time, which ends at a count of rows or of bytes.
import type { Connection } from "./connection.ts";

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

interface Listing {
  readonly table: string;
  readonly columns: string;
  /** The columns of a unique index, in whose order the rows come. */
  readonly key: string;
  readonly where: string;
  readonly bytes?: string;
}

/** A condition on a table that is listed by `id`. */
export const IS_AFTER = "id > coalesce(:cursor, '')";

/** The query for `:limit` rows. It finds their keys first, so that no large row is read in vain. */
export function paged({ table, columns, key, where, bytes = "0" }: Listing): string {
  return `select ${columns}, listed from (
      select ${key}, count(*) over () listed, total(size) over (order by ${key}) - size earlier
      from (select ${key}, ${bytes} size from ${table} where ${where} order by ${key} limit :limit + 1))
    cross join ${table} using (${key}) where earlier < ${PAGE_BYTES} order by ${key} limit :limit`;
}

/** From the rows of a `paged` query. */
export function toPage<Row>(found: Row[], cursorOf: (row: Row) => string): Page<Row> {
  const listed = found as (Row & { listed: number })[];
  const rows = listed.map(({ listed: _, ...row }) => row as Row);
  return { rows, next: listed[0]?.listed > rows.length ? cursorOf(rows[rows.length - 1]) : null };
}

export async function readPage<Row extends { id: string }>(
  database: Connection,
  listing: string,
  values: PageRequest & Record<string, unknown>,
): Promise<Page<Row>> {
  return toPage(await database.run<Row>(listing, values), ({ id }) => id);
}
