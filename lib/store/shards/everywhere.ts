// Work that reaches every database that may hold users.
import type { Connection } from "../connection.ts";
import { PAGE_BYTES, type Page, toPage } from "../pages.ts";
import { inGroups } from "../query.ts";
import type { Cluster } from "./cluster.ts";
import { readPlacement } from "./placement.ts";

/** Buckets only move to later databases, so taking them in turn meets every user at least once. */
async function userDatabases(cluster: Cluster): Promise<Connection[]> {
  return cluster.first((await readPlacement(cluster)).to);
}

export async function queryEverywhere<Row>(cluster: Cluster, text: string, values: object) {
  const found: (Row & { home: Connection })[][] = [];
  for (const home of await userDatabases(cluster))
    found.push((await home.run<Row>(text, values)).map((row) => ({ ...row, home })));
  return found.flat();
}

/** A `paged` query, and its order. */
export interface Listing<Row> {
  readonly text: string;
  readonly cursorOf: (row: Row) => string;
  readonly compare: (left: Row, right: Row) => number;
  readonly bytesOf?: (row: Row) => number;
}

/** One page of all the databases' rows. It ends where any one's page does, since more may follow there. */
export async function pageEverywhere<Row>(
  cluster: Cluster,
  { text, cursorOf, compare, bytesOf }: Listing<Row>,
  values: { limit: number } & Record<string, unknown>,
): Promise<Page<Row>> {
  let page: Page<Row> = { rows: [], next: null };
  for (const home of await userDatabases(cluster)) {
    const own = toPage(await home.run<Row>(text, values), cursorOf);
    const ends = [page, own].flatMap(({ rows, next }) => (next === null ? [] : rows.slice(-1)));
    const both = [...page.rows, ...own.rows];
    const all = [...new Map(both.map((row) => [cursorOf(row), row])).values()].sort(compare);
    const sure = all.filter((row) => ends.every((end) => compare(row, end) <= 0));
    const [rows = []] = inGroups(sure, values.limit, PAGE_BYTES, bytesOf);
    const isLast = ends.length === 0 && rows.length === all.length;
    page = { rows, next: isLast ? null : cursorOf(rows[rows.length - 1]) };
  }
  return page;
}

/** Repeats `deletes` while they find rows, until the request has made `trips`. True if none is left. */
export async function deleteEverywhere(
  cluster: Cluster,
  deletes: string[],
  values: object,
  trips: number,
): Promise<boolean> {
  const before = await readPlacement(cluster);
  for (const database of cluster.first(before.to))
    if (!(await database.deleteAll(deletes, values, trips))) return false;
  // A bucket that was on the move may have carried rows past the deletes.
  return (await readPlacement(cluster)).to === before.from;
}

const SELECT_COUNTS =
  "select json_group_object(model_uid, count) counts from change_counts where project_id = :project";
const COPY_COUNTS = `insert into change_counts (project_id, model_uid, count)
  select :project, key, value from json_each(:counts) where true
  on conflict do update set count = excluded.count where excluded.count > count`;

/** Copies a project's change counts to the other databases. A change is acknowledged only after this. */
export async function publishChanges(cluster: Cluster, project: string): Promise<void> {
  if (cluster.size === 1) return;
  const [main, ...others] = await userDatabases(cluster);
  const [found] = await main.run<object>(SELECT_COUNTS, { project });
  await Promise.all(others.map((other) => other.run(COPY_COUNTS, { project, ...found })));
}
