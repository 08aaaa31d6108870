// What every query on a user's rows checks in passing, so that a warm request is one round trip.
//
// A change to a project or a model raises a count in its own batch, which the guard compares with the
// one that the isolate remembers. A count rises to the time, so a restore cannot repeat a value.
import type { Connection } from "./connection.ts";
import { REFUSALS, type Refusal, refusing } from "./refusals.ts";
import { IS_ELSEWHERE, IS_MAIN, IS_MOVING, type Shard, shardState } from "./shards/placement.ts";

/** What a request takes to be true. What is absent is not checked. */
export type Guard = Shard["params"] & {
  readonly project: string;
  readonly projectChanges?: number;
  readonly uid?: string;
  readonly modelChanges?: number | undefined;
  readonly user: string;
  /** The user's key in `erasures`. */
  readonly userHash?: string | undefined;
  /** With a token: the tag that was there when it was issued, or empty if there was none. */
  readonly erasure?: string | undefined;
  /** With a request that waited in a device's queue: when it was made. */
  readonly queuedAt?: number | undefined;
};

function countChange(owner: string): string {
  return `insert into change_counts (count, project_id, model_uid) select :now, ${owner}
    on conflict do update set count = max(count + 1, excluded.count)`;
}

/** For a change to the project's settings, for a key that comes or goes, and a model that goes. */
export const COUNT_PROJECT_CHANGE = countChange(":project, ''");

/** For a change to a model's definition, items, layouts or population. */
export function countModelChange(isModel = "uid = :uid"): string {
  return countChange(`project_id, uid from models where ${isModel}`);
}

/** A condition on `users`. */
export const IS_USER = "model_uid = :uid and id = :user";

const [PROJECT_CHANGES, MODEL_CHANGES] = ["''", ":uid"].map(
  (
    uid,
  ) => `coalesce((select count from change_counts where project_id = :project and model_uid = ${uid}),
    iif(${IS_MAIN}, 0, null))`,
);

/**
 * The `when` clauses that refuse a read, where `state` is the worst of its users' `shardState`s. A
 * remembered count must be equal, since a restore lowers counts. A fresh one may be ahead of its copy.
 */
const readRefusals = (state: string): string => `
  when iif(:modelChanges is null, ${PROJECT_CHANGES} > :projectChanges,
    ${PROJECT_CHANGES} != :projectChanges or ${MODEL_CHANGES} != :modelChanges)
    or ${state} ${IS_ELSEWHERE} then 'outdated'
  when (select tag != :erasure or erased_at >= :queuedAt from erasures
    where shard_key = :shardKey and user_hash = :userHash) then 'erased'`;

/** An expression: why a read is refused, or null. */
export const READ_REFUSAL = `case ${readRefusals(shardState(":shardKey"))} end`;

/** The `when` clauses that refuse a write to users in the given `shardState`. */
export function writeRefusals(state: string): string {
  return `${readRefusals(state)} when ${state} ${IS_MOVING} then 'frozen'`;
}

/** The first statement of a batch that writes to one user. */
export const GUARD_WRITE = refusing(writeRefusals(shardState(":shardKey")));

export async function readGuarded<Row>(
  { home, guard }: { home: Connection; guard: Guard },
  text: string,
  values?: object,
): Promise<Row[]> {
  const [[{ refusal }], rows] = await home.runEach<[{ refusal: Refusal | null }, Row]>(
    [`select ${READ_REFUSAL} refusal`, text],
    { ...guard, ...values },
  );
  if (refusal) throw REFUSALS[refusal]();
  return rows;
}
