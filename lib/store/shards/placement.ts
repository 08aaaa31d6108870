// Which database holds a user. A user's bucket never changes, and a bucket's database changes only
// when one is added: see growth.ts.

import type { Connection } from "../connection.ts";
import type { Database } from "../database.ts";
import { BUCKET_STATES, placement as placementTable } from "../schema.ts";
import { statement } from "../statement.ts";
import type { Cluster } from "./cluster.ts";

/** Part of the stored format, like the two hashes below. */
export const BUCKETS = 256;

/** Park and Miller's generator, which is exact in both JavaScript and SQLite. */
const MULTIPLIER = 48271;
const MODULUS = 2 ** 31 - 1;

/** By the id alone, so that all of a user's models share a database and are erased in one batch. */
export function bucketOf(userId: string): number {
  let state = 0;
  for (const character of userId)
    state = ((state + (character.codePointAt(0) ?? 0)) * MULTIPLIER) % MODULUS;
  return state % BUCKETS;
}

/** Row n has each bucket's database when there are n + 1 of them. */
const homes: number[][] = [Array(BUCKETS).fill(0)];

/** A new database takes its even share from the fullest of the others, and nothing else moves. */
export function homeAmong(databases: number, bucket: number): number {
  while (homes.length < databases) {
    const next = [...homes[homes.length - 1]];
    const loads = homes.map((_, position) => next.filter((home) => home === position).length);
    for (let taken = Math.floor(BUCKETS / (homes.length + 1)); taken > 0; taken--) {
      const fullest = loads.indexOf(Math.max(...loads));
      next[next.lastIndexOf(fullest)] = homes.length;
      loads[fullest]--;
    }
    homes.push(next);
  }
  return homes[databases - 1][bucket];
}

/** Buckets below `cursor` are placed among `to` databases, and the rest still among `from`. */
export interface Placement {
  readonly from: number;
  readonly to: number;
  readonly cursor: number;
}

const ONE_DATABASE: Placement = { from: 1, to: 1, cursor: 0 };

function homeOf({ from, to, cursor }: Placement, bucket: number): number {
  return homeAmong(bucket < cursor ? to : from, bucket);
}

/**
 * Where a user is. Buckets start in the main database, so any other that has no row for one was
 * bound under the wrong name, and must refuse it.
 */
export function locate(cluster: Cluster, placement: Placement, userId: string) {
  const bucket = bucketOf(userId);
  const position = homeOf(placement, bucket);
  const unlisted = position === 0 ? BUCKET_STATES.live : BUCKET_STATES.gone;
  const before = homeAmong(placement.from, bucket);
  // During a growth, the database that the bucket has left may have yet to purge it.
  const former = before === position ? undefined : cluster.at(before);
  return { home: cluster.at(position), former, bucket, unlisted };
}

/** The buckets that have yet to move, in their order. */
export function bucketsToMove({ from, to, cursor }: Placement): number[] {
  if (from === to) return [];
  return [...Array(BUCKETS).keys()].filter(
    (bucket) => bucket >= cursor && homeAmong(from, bucket) !== homeAmong(to, bucket),
  );
}

export function selectPlacement(db: Database) {
  const { from, to, cursor } = placementTable;
  return db.select({ from, to, cursor }).from(placementTable);
}

const selectGone = statement<{ bucket: number }, object>(
  `select 1 from buckets where bucket = :bucket and state = ${BUCKET_STATES.gone}`,
);

/** A bucket has moved once its old database says so, which is before the cursor passes it. */
export async function confirmPlacement(
  cluster: Cluster,
  placement: Placement = ONE_DATABASE,
): Promise<Placement> {
  const [bucket] = bucketsToMove(placement);
  if (bucket === undefined) return placement;
  const [gone] = await cluster.at(homeOf(placement, bucket)).run([], selectGone({ bucket }));
  return gone.length > 0 ? { ...placement, cursor: bucket + 1 } : placement;
}

/** As the main database has it, and so not confirmed. */
export async function readPlacement(cluster: Cluster): Promise<Placement> {
  return (await selectPlacement(cluster.main).get()) ?? ONE_DATABASE;
}

/**
 * The databases that may hold users. Buckets only move to later ones, so a reader that takes these
 * in turn meets every user at least once.
 */
export async function userDatabases(cluster: Cluster): Promise<Connection[]> {
  return cluster.first((await readPlacement(cluster)).to);
}

/** A condition on `users`, which leaves out the copies of a bucket that is on its way in or out. */
export const IS_SERVED = `bucket not in (select bucket from buckets
  where state in (${BUCKET_STATES.incoming}, ${BUCKET_STATES.gone}))`;
