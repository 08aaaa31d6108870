// A page of a model's users, each with their history.
import { LIMITS } from "../../limits.ts";
import { PAGE_BYTES, type Page, type PageRequest } from "../pages.ts";
import { inGroups } from "../query.ts";
import { type ModelScope, scopeOf } from "../scope.ts";
import { prepareSnapshot, type Snapshot } from "./snapshot.ts";
import { listUsers, type UserSummary } from "./users.ts";

const USERS_PER_BATCH = 50;
/** Solving takes about a step for each answer and pair of factors. These take a few seconds. */
const STEPS_PER_PAGE = 1e8;
const TRIPS_PER_PAGE = 500;

async function readBatch(scope: ModelScope, users: UserSummary[]): Promise<Map<string, Snapshot>> {
  const snapshots = new Map<string, Snapshot>();
  const scopes = users.map(({ id }) => scopeOf(scope, { userId: id }));
  for (const [home, own] of Map.groupBy(scopes, (each) => each.home)) {
    const reads = own.map((each) => prepareSnapshot(each, "log"));
    const results = await home.batch(reads.flatMap(({ batch }) => batch));
    for (const [at, { finish }] of reads.entries())
      snapshots.set(own[at].userId, finish(results.splice(0, 2)));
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
  const { rows: users, next } = await listUsers(cluster, stored.uid, page);
  // A batch holds as much as one longest history, if every answer has the most options.
  const answerBytes = LIMITS.options * JSON.stringify(stored.definition.attributes).length;
  const bytesOf = ({ answers }: UserSummary) =>
    answerBytes * (1 + Math.min(answers, LIMITS.historyAnswers));
  const rows: Row[] = [];
  let [steps, bytes] = [0, 0];
  for (const batch of inGroups(users, USERS_PER_BATCH, LIMITS.historyBytes, bytesOf)) {
    const snapshots = await readBatch(scope, batch);
    for (const { id } of batch) {
      const snapshot = snapshots.get(id) as Snapshot;
      if (snapshot.epoch) rows.push(describe(snapshot));
      steps += (1 + snapshot.history.length) * stored.model.factorCount ** 2;
      bytes += JSON.stringify(rows.at(-1) ?? "").length;
      const isFull =
        steps > STEPS_PER_PAGE || bytes > PAGE_BYTES || cluster.cost.trips > TRIPS_PER_PAGE;
      if (isFull && id !== users.at(-1)?.id) return { rows, next: id };
    }
  }
  return { rows, next };
}
