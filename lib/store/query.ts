// SQL as text, for all but plain reads and writes of one table. Drizzle takes longer to build a long
// query than D1 takes to run it.
import { getTableColumns, type Table } from "drizzle-orm";

export interface Query {
  readonly sql: string;
  readonly params: readonly unknown[];
}

/** By their text, which never holds a value. */
const numbered = new Map<string, { sql: string; names: string[] }>();

/** Binds `:named` parameters, which D1 lacks. One that `values` lacks is null, but `:now` is the time. */
export function query(text: string, values: object = {}): Query {
  let known = numbered.get(text);
  if (!known) {
    const names = [...new Set(text.match(/(?<=:)\w+/g))];
    const sql = text.replace(/:(\w+)/g, (_, name) => `?${names.indexOf(name) + 1}`);
    known = { sql: sql.replace(/\s+/g, " "), names };
    numbered.set(text, known);
  }
  const bind = (name: string) => values[name as never] ?? (name === "now" ? Date.now() : null);
  return { sql: known.sql, params: known.names.map(bind) };
}

export function queries(texts: readonly string[], values?: object): Query[] {
  return texts.map((text) => query(text, values));
}

/** A table's columns for a `select`, under the names that the schema gives them. */
export function columnsOf(table: Table, alias: string): string {
  return Object.entries(getTableColumns(table))
    .map(([key, { name }]) => `${alias}.${name} "${key}"`)
    .join();
}

/** Runs of at most `count` entries, whose sizes add up to at most `most`. A larger entry goes alone. */
export function* inGroups<Entry>(
  entries: Iterable<Entry>,
  count: number,
  most = 0,
  sizeOf: (entry: Entry) => number = () => 0,
): Generator<Entry[]> {
  const group: Entry[] = [];
  let total = 0;
  for (const entry of entries) {
    const size = sizeOf(entry);
    if (group.length > 0 && total + size > most) yield group.splice(0);
    total = size + (group.length > 0 ? total : 0);
    if (group.push(entry) >= count) yield group.splice(0);
  }
  if (group.length > 0) yield group;
}

/** At up to three bytes each, this stays under D1's 2 MB for one bound value. */
const CHUNK_CHARACTERS = 600_000;

/** D1 binds at most 100 values, so many rows go in as JSON arrays, with statements for each. */
export function* jsonChunks<Row>(
  rows: Iterable<Row>,
  toJson: (row: Row) => string = JSON.stringify,
  characters = CHUNK_CHARACTERS,
  count = Infinity,
): Generator<{ rows: Row[]; json: string }> {
  const texts: string[] = [];
  const sizeOf = (row: Row): number => texts[texts.push(toJson(row)) - 1].length + 1;
  for (const group of inGroups(rows, count, characters, sizeOf))
    yield { rows: group, json: `[${texts.splice(0, group.length)}]` };
}
