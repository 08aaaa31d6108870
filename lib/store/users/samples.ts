// The users that a population is fitted on.
import { SAMPLE } from "../../learn/population/sample.ts";
import type { Answer } from "../../model/answers.ts";
import type { Connection } from "../connection.ts";
import type { Cluster } from "../shards/cluster.ts";
import { queryEverywhere } from "../shards/everywhere.ts";
import { IS_SERVED } from "../shards/placement.ts";
import { inGroups, statement } from "../statement.ts";

interface SampleRow {
  readonly id: string;
  readonly epoch: string;
  readonly version: number;
}

export interface SampledUsers {
  readonly users: readonly (SampleRow & { readonly home: Connection })[];
  /** Their versions, added up. */
  readonly activity: number;
}

/** Together these keep a page of histories to a few megabytes. */
const USERS_PER_PAGE = 50;
const BYTES_PER_USER = 200_000;

const selectSample = statement<{ uid: string }, SampleRow>(
  `select id, epoch, version from users where model_uid = :uid and ${IS_SERVED}
   order by epoch limit ${SAMPLE.users}`,
);

/** A fair sample, in random order. It reads no more rows from a database than it has users. */
export async function sampleUsers(cluster: Cluster, uid: string): Promise<SampledUsers> {
  const listed = await queryEverywhere(cluster, selectSample({ uid }));
  const found = new Map(listed.map(({ row, home }) => [row.id, { ...row, home }]));
  const users = [...found.values()]
    .sort((left, right) => (left.epoch < right.epoch ? -1 : 1))
    .slice(0, SAMPLE.users);
  return { users, activity: users.reduce((total, { version }) => total + version, 0) };
}

const selectHistories = statement<{ uid: string; ids: string }, { history: string | null }>(
  `select (select group_concat(body) from (
     select body, sum(octet_length(body)) over (order by version desc) bytes from answers
     where model_uid = :uid and user_id = sampled.value and body ->> 'type' != 'skip'
     order by version desc limit ${SAMPLE.answersEach}) where bytes <= ${BYTES_PER_USER}) history
   from json_each(:ids) sampled`,
);

/** Each user's newest standing answers but skips, oldest first. Pages are read only as they are needed. */
export async function* readHistories(
  uid: string,
  { users }: SampledUsers,
): AsyncGenerator<Answer[]> {
  // Where a user is stored says nothing of their tastes, so a fit that stops early is still fair.
  for (const [home, own] of Map.groupBy(users, (user) => user.home)) {
    for (const page of inGroups(own, USERS_PER_PAGE)) {
      const ids = JSON.stringify(page.map(({ id }) => id));
      const [rows] = await home.run([], selectHistories({ uid, ids }));
      for (const { history } of rows) yield JSON.parse(`[${history ?? ""}]`).reverse();
    }
  }
}
