// A page of a model's users, each with their history.

import { LIMITS } from "../../limits.ts";
import { PAGE_BYTES, type Page, type PageRequest } from "../pages.ts";
import { type ModelScope, scopeOf } from "../scope.ts";
import { prepareSnapshot, type Snapshot } from "./snapshot.ts";
import { listUsers, type UserSummary } from "./users.ts";

/** Of the histories that are held at once, if every answer has the most options. */
const BYTES_PER_BATCH = LIMITS.historyBytes;
const USERS_PER_BATCH = 50;
/** Solving takes about a step for each answer and pair of factors. These take a few seconds. */
const STEPS_PER_PAGE = 1e8;
const TRIPS_PER_PAGE = 500;

async function readBatch(
  scope: ModelScope,
  users: readonly UserSummary[],
): Promise<Map<string, Snapshot>> {
  const snapshots = new Map<string, Snapshot>();
  const scopes = users.map(({ id }) => scopeOf(scope, { userId: id }));
  for (const [home, own] of Map.groupBy(scopes, (each) => each.home)) {
    const reads = own.map((each) => prepareSnapshot(each, "log"));
    const results = await home.run([], ...reads.flatMap(({ queries }) => queries));
    for (const [index, { finish }] of reads.entries()) {
      const [heads, rows] = results.slice(2 * index) as Parameters<typeof finish>;
      snapshots.set(own[index].userId, finish(heads, rows));
    }
  }
  return snapshots;
}

/** `describe` is given each user as they are read. A page ends early once it has enough work or bytes. */
export async function readEveryone<Row>(
  scope: ModelScope,
  page: PageRequest,
  describe: (snapshot: Snapshot) => Row,
): Promise<Page<Row>> {
  const { cluster, stored } = scope;
  const { factorCount } = stored.model;
  const { rows: users, next } = await listUsers(cluster, stored.uid, page);
  const rows: Row[] = [];
  const answerBytes = LIMITS.options * JSON.stringify(stored.definition.attributes).length;
  let steps = 0;
  let bytes = 0;
  for (let start = 0, end = 0; start < users.length; start = end) {
    if (steps > STEPS_PER_PAGE || cluster.cost.trips > TRIPS_PER_PAGE)
      return { rows, next: users[start - 1].id };
    let answers = 0;
    while (
      end < Math.min(users.length, start + USERS_PER_BATCH) &&
      answers * answerBytes < BYTES_PER_BATCH
    )
      answers += 1 + Math.min(users[end++].answers, LIMITS.historyAnswers);
    steps += answers * factorCount ** 2;
    const batch = users.slice(start, end);
    const snapshots = await readBatch(scope, batch);
    for (const { id } of batch) {
      const snapshot = snapshots.get(id);
      if (!snapshot?.epoch) continue;
      rows.push(describe(snapshot));
      bytes += JSON.stringify(rows.at(-1)).length;
      if (bytes > PAGE_BYTES && id !== users.at(-1)?.id) return { rows, next: id };
    }
  }
  return { rows, next };
}
