// A page of all the answers that stand in a model, by user and then oldest first.
import type { Answer } from "../../answers/index.ts";
import { compareIds } from "../../model/catalog.ts";
import { PAGE_BYTES, type Page, toPage } from "../pages.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { IS_SERVED } from "../shards/placement.ts";
import { statement } from "../statement.ts";

/** An answer's place among them all. */
export interface AnswerKey {
  readonly user: string;
  readonly version: number;
}

export interface StoredAnswer extends AnswerKey {
  readonly createdAt: number;
  readonly answer: Answer;
}

type Row = Omit<StoredAnswer, "answer"> & { readonly body: string };

const selectKeys = statement<
  AnswerKey & { uid: string; limit: number },
  AnswerKey & { bytes: number }
>(
  `select user_id user, version, octet_length(body) + octet_length(user_id) bytes from answers
   where model_uid = :uid and (user_id, version) > (:user, :version) and body is not null
     and exists (select 1 from users where model_uid = :uid and id = user_id and ${IS_SERVED})
   order by user_id, version limit :limit`,
);

/** `spans` has `[user, first version, last version]` for each user. */
const selectAnswers = statement<{ uid: string; spans: string }, Row>(
  `select user_id user, version, created_at createdAt, body from json_each(:spans) span cross join answers
   where model_uid = :uid and user_id = span.value ->> 0
     and version between span.value ->> 1 and span.value ->> 2 and body is not null`,
);

function compareKeys(left: AnswerKey, right: AnswerKey): number {
  return compareIds(left.user, right.user) || left.version - right.version;
}

function cursorOf({ user, version }: AnswerKey): string {
  return `${version}:${user}`;
}

function cutPage<Key extends AnswerKey>(
  keys: Key[],
  limit: number,
  bytesOf: (key: Key) => number,
): Page<Key> {
  let fitting = 0;
  for (let bytes = 0; fitting < Math.min(limit, keys.length) && bytes < PAGE_BYTES; fitting++)
    bytes += bytesOf(keys[fitting]);
  return toPage(keys, fitting, cursorOf);
}

/**
 * Every database is asked for keys first, so that only one page of bodies is ever held. A page also
 * ends once `overhead`, which is what a reply may add to each answer, has filled it.
 */
export async function listAllAnswers(
  cluster: Cluster,
  uid: string,
  { after, limit }: { after: AnswerKey; limit: number },
  overhead: (row: StoredAnswer) => number,
): Promise<Page<StoredAnswer>> {
  const found = await queryEverywhere(cluster, selectKeys({ uid, ...after, limit: limit + 1 }));
  const unique = new Map(found.map(({ row, home }) => [cursorOf(row), { ...row, home }]));
  const keys = cutPage([...unique.values()].sort(compareKeys), limit, ({ bytes }) => bytes);
  const read: Row[][] = [];
  for (const [home, own] of Map.groupBy(keys.rows, (key) => key.home)) {
    const spans = Array.from(
      Map.groupBy(own, ({ user }) => user),
      ([user, each]) => [user, each[0].version, each[each.length - 1].version],
    );
    read.push(...(await home.run([], selectAnswers({ uid, spans: JSON.stringify(spans) }))));
  }
  const answers = read.flat().map(({ body, ...row }) => ({ ...row, answer: JSON.parse(body) }));
  const { rows, next } = cutPage(answers.sort(compareKeys), limit, overhead);
  return { rows, next: next ?? keys.next };
}
