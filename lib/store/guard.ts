// What every query on a user's rows checks in passing, so that a warm request is one round trip.
import { DAY, LIMITS } from "../limits.ts";
import { Problem } from "../problem.ts";
import type { Connection } from "./connection.ts";
import type { Refusal } from "./schema.ts";
import {
  IS_ELSEWHERE,
  IS_MAIN,
  IS_MOVING,
  type ShardParams,
  shardState,
} from "./shards/placement.ts";
import { type Query, statement } from "./statement.ts";

/** What a request takes to be true. A null is not checked. */
export interface Guard extends ShardParams {
  readonly project: string;
  readonly projectChanges: number | null;
  readonly uid: string | null;
  readonly modelChanges: number | null;
  /** The user's key in `erasures`. */
  readonly userHash: string | null;
  /** With a token: the tag that was there when it was issued, or empty if there was none. */
  readonly erasure: string | null;
  /** With a request that waited in a device's queue: when it was made. */
  readonly queuedAt: number | null;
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

/** Only a broken constraint undoes a batch, and any row in `refusals` breaks one. */
export function refusing(clauses: string, from = ""): string {
  return `insert into refusals select reason from (select case ${clauses} end reason ${from})
    where reason is not null`;
}

/** The first statement of a batch that writes to one user. */
export const guardWrite = statement<Guard>(refusing(writeRefusals(shardState(":shardKey"))));

const selectRefusal = statement<Guard, { refusal: Refusal | null }>(
  `select ${READ_REFUSAL} refusal`,
);

/** The request went by a memory that is no longer true, and is worth trying afresh. */
export class Outdated extends Problem {
  constructor() {
    super(
      "unavailable",
      "What this request relied on changed while it ran. Send it again. If this lasts, a database is bound under the wrong name.",
    );
  }
}

const PROBLEMS: Record<Refusal, () => Problem> = {
  outdated: () => new Outdated(),
  frozen: () =>
    new Problem("unavailable", "This user is being moved to another database. Send it again soon."),
  erased: () =>
    new Problem(
      "unauthorized",
      "The user has since been erased, or merged into another. Get a new token.",
    ).with({ erased: true }),
  absent: () => new Problem("not-found", "There is no such answer."),
  clash: () =>
    new Problem("conflict", "belongs to a different answer; give each answer its own id", ["id"]),
  capped: () =>
    new Problem(
      "capped",
      "These answers would pass the project's monthly cap, so none was stored. Reads still work. Ask the operator to raise the cap, or wait for the next UTC month.",
    ),
  spent: () =>
    new Problem(
      "rate-limited",
      "These answers would pass the daily allowance of this user's tokens, so none was stored. Send them in the next UTC day, or ask the operator to raise the project's dailyAllowance.",
    ).with({ dailyAllowance: true, retryAfter: Math.ceil((DAY - (Date.now() % DAY)) / 1000) }),
  full: () =>
    new Problem(
      "too-large",
      `A user takes no more answers after ${LIMITS.userVersions} answers and undos. Export and erase this user, or use another id.`,
    ),
};

export function refused(refusal: Refusal): Problem {
  return PROBLEMS[refusal]();
}

export function refusalIn(error: unknown): Refusal | undefined {
  const name = /CHECK constraint failed: (\w+)/.exec(String(error))?.[1];
  return name && name in PROBLEMS ? (name as Refusal) : undefined;
}

/** For `catch`, on a batch with a statement made by `refusing`. */
export function explainRefusal(error: unknown): never {
  const refusal = refusalIn(error);
  throw refusal ? refused(refusal) : error;
}

export async function readGuarded<Row>(
  { home, guard }: { home: Connection; guard: Guard },
  query: Query<Row>,
): Promise<Row[]> {
  const [[{ refusal }], rows] = await home.run([], selectRefusal(guard), query);
  if (refusal) throw refused(refusal);
  return rows;
}
