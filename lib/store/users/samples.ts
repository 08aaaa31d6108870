// The users that a population is fitted on. Epochs are random, so their order is a fair one.
import type { Histories } from "../../learn/population/sample.ts";
import { MEGABYTE } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import { inGroups } from "../query.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { IS_SERVED } from "../shards/placement.ts";
import { USER_COLUMNS, type UserSummary } from "./users.ts";

type Sampled = UserSummary & { readonly epoch: string };

const USERS_PER_LIST = 2000;
/** Of one reply. A user gets the share of its bytes that they have of its answers. */
const PAGE = { bytes: 6 * MEGABYTE, users: 1000, userBytes: 1.5 * MEGABYTE };
/** Of an answer, and of each attribute in it, to allow for several options. */
const ANSWER_BYTES = { own: 600, perAttribute: 150 };
/** Hexadecimal digits of an epoch that a double holds exactly. */
const PLACE_DIGITS = 12;
const PLACES = 16 ** PLACE_DIGITS;

const SELECT_USERS = `select ${USER_COLUMNS}, epoch from users
  where model_uid = :uid and epoch > :after and epoch < :before and ${IS_SERVED}
  order by epoch limit ${USERS_PER_LIST}`;

async function listUsers(cluster: Cluster, uid: string, after = "", before = "~") {
  const listed = await queryEverywhere<Sampled>(cluster, SELECT_USERS, { uid, after, before });
  return [...new Map(listed.map((user) => [user.id, user])).values()]
    .sort((left, right) => (left.epoch < right.epoch ? -1 : 1))
    .slice(0, USERS_PER_LIST);
}

/** The versions of a fair sample of users, added up. It tells how much has happened since a fit. */
export async function readActivity(cluster: Cluster, uid: string): Promise<number> {
  return sum((await listUsers(cluster, uid)).map(({ version }) => version));
}

/** Every user, from the place `from` to the end, and then round from the start. */
async function* listAround(cluster: Cluster, uid: string, from: number) {
  const start = Math.round(from * PLACES)
    .toString(16)
    .toUpperCase()
    .padStart(PLACE_DIGITS, "0");
  for (const before of from > 0 ? ["~", start] : ["~"]) {
    for (let after: string | undefined = before === start ? "" : start; after !== undefined; ) {
      const users = await listUsers(cluster, uid, after, before);
      yield users;
      after = users[USERS_PER_LIST - 1]?.epoch;
    }
  }
}

/** `users` has each one's id and bytes. Gives their newest standing answers but skips, newest first. */
const SELECT_HISTORIES = `select sampled.key id, (select group_concat(body) from (
    select body, sum(octet_length(body)) over (order by version desc) bytes from answers
    where model_uid = :uid and user_id = sampled.key and body ->> 'type' != 'skip'
    order by version desc limit :each) where bytes <= sampled.value) history
  from json_each(:users) sampled`;

/** Pages are read only as they are needed, and no more once the request has made `trips`. */
export function historiesOf(
  cluster: Cluster,
  uid: string,
  attributes: number,
  trips: number,
): Histories {
  const answersPerPage = PAGE.bytes / (ANSWER_BYTES.own + ANSWER_BYTES.perAttribute * attributes);
  return async function* (from, each) {
    const count = ({ answers }: Sampled): number => Math.min(answers, each);
    for await (const listed of listAround(cluster, uid, from)) {
      for (const page of inGroups(listed, PAGE.users, answersPerPage, count)) {
        const share = PAGE.bytes / (1 + sum(page.map(count)));
        const texts = new Map<string, string | null>();
        for (const [home, own] of Map.groupBy(
          cluster.cost.trips < trips ? page : [],
          ({ home }) => home,
        )) {
          const bytes = own.map((user) => [user.id, Math.min(PAGE.userBytes, share * count(user))]);
          const values = { uid, each, users: JSON.stringify(Object.fromEntries(bytes)) };
          for (const row of await home.run<{ id: string; history: string | null }>(
            SELECT_HISTORIES,
            values,
          ))
            texts.set(row.id, row.history);
        }
        for (const { id, epoch } of page) {
          const place = Number.parseInt(epoch.slice(0, PLACE_DIGITS), 16) / PLACES;
          if (!texts.has(id)) return yield { id, place, answers: undefined };
          yield { id, place, answers: JSON.parse(`[${texts.get(id) ?? ""}]`).reverse() };
        }
      }
    }
  };
}
