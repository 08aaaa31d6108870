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
