// The statements that most requests run are written out once, because building them for each request
// would take longer than running them.

import { getTableColumns, type Table } from "drizzle-orm";

export interface Query<Row> {
  readonly sql: string;
  readonly params: readonly unknown[];
  /** Only carries the type of the rows. */
  readonly row?: Row;
}

type Param = string | number | null;

/** Takes SQL with `:named` parameters, which D1 lacks, and gives a function that binds them. */
export function statement<Params extends { [Name in keyof Params]: Param }, Row = never>(
  text: string,
): (values: Params) => Query<Row> {
  const names = [...new Set(text.match(/(?<=:)\w+/g))];
  const sql = text
    .replace(/:(\w+)/g, (_, name) => `?${names.indexOf(name) + 1}`)
    .replace(/\s+/g, " ");
  return (values) => ({ sql, params: names.map((name) => values[name as keyof Params]) });
}

/** A table's columns for a `select`, under the names that the schema gives them. */
export function columnsOf(table: Table, alias: string): string {
  return Object.entries(getTableColumns(table))
    .map(([key, { name }]) => `${alias}.${name} "${key}"`)
    .join();
}

/** At up to three bytes each, this stays under D1's 2 MB for one bound value. */
const CHUNK_CHARACTERS = 600_000;

/** D1 binds at most 100 values, so many rows go in as JSON arrays, with statements for each. */
export function* jsonChunks<Row>(
  rows: Iterable<Row>,
  toJson: (row: Row) => string = JSON.stringify,
  characters = CHUNK_CHARACTERS,
  mostRows = Infinity,
): Generator<{ rows: Row[]; json: string }> {
  let chunk: Row[] = [];
  let texts: string[] = [];
  let size = 0;
  for (const row of rows) {
    const text = toJson(row);
    if (size > 0 && (size + text.length > characters || chunk.length >= mostRows)) {
      yield { rows: chunk, json: `[${texts.join(",")}]` };
      [chunk, texts, size] = [[], [], 0];
    }
    chunk.push(row);
    texts.push(text);
    size += text.length + 1;
  }
  if (size > 0) yield { rows: chunk, json: `[${texts.join(",")}]` };
}

export function* inGroups<Entry>(entries: Iterable<Entry>, size: number): Generator<Entry[]> {
  const group: Entry[] = [];
  for (const entry of entries) if (group.push(entry) === size) yield group.splice(0);
  if (group.length > 0) yield group;
}
