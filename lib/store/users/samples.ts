// The users that a population is fitted on. Epochs are random, so their order is a fair one.
import type { Histories } from "../../learn/population/sample.ts";
import { MEGABYTE } from "../../limits.ts";
import type { Connection } from "../connection.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { IS_SERVED } from "../shards/placement.ts";
import { statement } from "../statement.ts";

interface Listed {
  readonly id: string;
  readonly epoch: string;
  readonly version: number;
  readonly answers: number;
  readonly home: Connection;
}

const USERS_PER_LIST = 2000;
/** Of one reply. A user gets the share of its bytes that they have of its answers. */
const PAGE = { bytes: 6 * MEGABYTE, users: 1000, userBytes: 1.5 * MEGABYTE };
/** Of an answer, and of each attribute in it, to allow for several options. */
const ANSWER_BYTES = { own: 600, perAttribute: 150 };
/** Hexadecimal digits of an epoch that a double holds exactly. */
const PLACE_DIGITS = 12;

const selectUsers = statement<{ uid: string; after: string; before: string }, Omit<Listed, "home">>(
  `select id, epoch, version, answer_count answers from users
   where model_uid = :uid and epoch > :after and epoch < :before and ${IS_SERVED}
   order by epoch limit ${USERS_PER_LIST}`,
);

async function listUsers(
  cluster: Cluster,
  uid: string,
  after = "",
  before = "~",
): Promise<Listed[]> {
  const listed = await queryEverywhere(cluster, selectUsers({ uid, after, before }));
  const found = new Map(listed.map(({ row, home }) => [row.id, { ...row, home }]));
  return [...found.values()]
    .sort((left, right) => (left.epoch < right.epoch ? -1 : 1))
    .slice(0, USERS_PER_LIST);
}

/** The versions of a fair sample of users, added up. It tells how much has happened since a fit. */
export async function readActivity(cluster: Cluster, uid: string): Promise<number> {
  return (await listUsers(cluster, uid)).reduce((total, { version }) => total + version, 0);
}

const selectHistories = statement<
  { uid: string; users: string; each: number },
  { history: string | null }
>(
  `select (select group_concat(body) from (
     select body, sum(octet_length(body)) over (order by version desc) bytes from answers
     where model_uid = :uid and user_id = sampled.value ->> 0 and body ->> 'type' != 'skip'
     order by version desc limit :each) where bytes <= sampled.value ->> 1) history
   from json_each(:users) sampled`,
);

/** Each user's newest standing answers but skips, as JSON, newest first. */
async function readPage(
  uid: string,
  page: readonly Listed[],
  each: number,
): Promise<Map<Listed, string>> {
  const count = ({ answers }: Listed): number => Math.min(answers, each);
  const total = page.reduce((sum, user) => sum + count(user), 1);
  const texts = new Map<Listed, string>();
  for (const [home, own] of Map.groupBy(page, (user) => user.home)) {
    const bytes = own.map((user) => [
      user.id,
      Math.min(PAGE.userBytes, (PAGE.bytes * count(user)) / total),
    ]);
    const [rows] = await home.run([], selectHistories({ uid, users: JSON.stringify(bytes), each }));
    for (const [at, { history }] of rows.entries()) texts.set(own[at], history ?? "");
  }
  return texts;
}

/** Pages are read only as they are needed, and no more once the request has made `trips`. */
export function historiesOf(
  cluster: Cluster,
  uid: string,
  attributes: number,
  trips: number,
): Histories {
  const answersPerPage = PAGE.bytes / (ANSWER_BYTES.own + ANSWER_BYTES.perAttribute * attributes);
  return async function* (from, each) {
    const start = Math.round(from * 16 ** PLACE_DIGITS)
      .toString(16)
      .toUpperCase()
      .padStart(PLACE_DIGITS, "0");
    for (let [after, before] of from > 0
      ? [
          [start, "~"],
          ["", start],
        ]
      : [["", "~"]]) {
      for (let more = true; more; ) {
        const users = await listUsers(cluster, uid, after, before);
        [more, after] = [users.length === USERS_PER_LIST, users.at(-1)?.epoch ?? before];
        while (users.length > 0) {
          let size = 0;
          for (
            let answers = 0;
            size < Math.min(users.length, PAGE.users) && answers < answersPerPage;
            size++
          )
            answers += Math.min(users[size].answers, each);
          const page = users.splice(0, size);
          const texts = cluster.cost.trips < trips ? await readPage(uid, page, each) : undefined;
          for (const user of page) {
            const place =
              Number.parseInt(user.epoch.slice(0, PLACE_DIGITS), 16) / 16 ** PLACE_DIGITS;
            const answers = texts && JSON.parse(`[${texts.get(user)}]`).reverse();
            yield { id: user.id, place, answers };
            if (!texts) return;
          }
        }
      }
    }
  };
}
