// Which database holds a user. A user's bucket never changes, and a bucket's database changes only
// when one is added: see growth.ts.

import type { Connection } from "../connection.ts";
import type { Cluster } from "./cluster.ts";
import { BUCKET_STATES } from "./schema.ts";

/** Part of the stored format, like the two hashes below. */
export const BUCKETS = 256;

/** Park and Miller's generator, which is exact in both JavaScript and SQLite. */
const MULTIPLIER = 48271;
const MODULUS = 2 ** 31 - 1;

/** A user's bucket. By the id alone, so that all of a user's models share a database and are erased in one batch. */
export function shardKeyOf(userId: string): number {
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

export interface Shard {
  /** The database that holds the user. */
  readonly home: Connection;
  /** Any that the user has left, and that may have yet to purge them. */
  readonly former: readonly Connection[];
  /** For the guard. `unlisted` is the state of a bucket that the database has no row for. */
  readonly params: { readonly shardKey: number; readonly unlisted: number };
}

/**
 * Where a user is. Buckets start in the main database, so any other that has no row for one was
 * bound under the wrong name, and must refuse it.
 */
export function locate(cluster: Cluster, placement: Placement, userId: string): Shard {
  // A replica may not yet know of a move that the caller has seen the other side of.
  if (placement.from !== placement.to || cluster.hasSeenPast(placement.to)) cluster.catchUp();
  const bucket = shardKeyOf(userId);
  const position = homeOf(placement, bucket);
  const unlisted = position === 0 ? BUCKET_STATES.live : BUCKET_STATES.gone;
  const before = homeAmong(placement.from, bucket);
  const former = before === position ? [] : [cluster.at(before)];
  return { home: cluster.at(position), former, params: { shardKey: bucket, unlisted } };
}

/** An expression: how this database holds a shard key. The lower, the less of it. */
export function shardState(shardKey: string): string {
  return `coalesce((select state from buckets where bucket = ${shardKey}), :unlisted)`;
}

export const IS_MAIN = `:unlisted = ${BUCKET_STATES.live}`;

/** These two follow such an expression. */
export const IS_ELSEWHERE = `in (${BUCKET_STATES.incoming}, ${BUCKET_STATES.gone})`;
export const IS_MOVING = `= ${BUCKET_STATES.frozen}`;

/** The buckets that have yet to move, in their order. */
export function bucketsToMove({ from, to, cursor }: Placement): number[] {
  if (from === to) return [];
  return [...Array(BUCKETS).keys()].filter(
    (bucket) => bucket >= cursor && homeAmong(from, bucket) !== homeAmong(to, bucket),
  );
}

export const SELECT_PLACEMENT = 'select from_count "from", to_count "to", cursor from placement';

/** A bucket has moved once its old database says so, which is before the cursor passes it. */
export async function confirmPlacement(
  cluster: Cluster,
  placement: Placement = ONE_DATABASE,
): Promise<Placement> {
  const [bucket] = bucketsToMove(placement);
  if (bucket === undefined) return placement;
  const text = `select 1 from buckets where bucket = :bucket and state = ${BUCKET_STATES.gone}`;
  const gone = await cluster.at(homeOf(placement, bucket)).run(text, { bucket });
  return gone.length > 0 ? { ...placement, cursor: bucket + 1 } : placement;
}

/** As the main database has it, and so not confirmed. */
export async function readPlacement(cluster: Cluster): Promise<Placement> {
  const [placement = ONE_DATABASE] = await cluster.main.run<Placement>(SELECT_PLACEMENT);
  return placement;
}

/** A condition on `users`, which leaves out the copies of a bucket that is on its way in or out. */
export const IS_SERVED = `shard_key not in (select bucket from buckets where state ${IS_ELSEWHERE})`;
