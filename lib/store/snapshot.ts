import { and, desc, eq, gt, isNotNull, lte, type SQL, sql } from "drizzle-orm";
import type { Fit } from "../learn/max-margin/learner.ts";
import { ALGORITHM_VERSION } from "../learn/solve.ts";
import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import { noModel } from "./models.ts";
import { answers, models, users } from "./schema.ts";
import { isCurrent, type Scope } from "./scope.ts";

/** One user at one instant. */
export interface Snapshot {
  /** Null until the first answer. */
  readonly epoch: string | null;
  readonly version: number;
  readonly answerCount: number;
  /** Changes whenever the weights may. */
  readonly tag: string;
  /** The cached fit, if it is current. */
  readonly fit: Fit | undefined;
  /** The standing answers that learning reads, oldest first. */
  readonly history: readonly Answer[];
}

/** With "if-unsolved", a snapshot that has a fit comes with an empty history. */
export type HistoryNeed = "always" | "if-unsolved";

export type UserKey = Pick<Scope, "db" | "stored" | "userId">;

export function isUser({ stored, userId }: UserKey): SQL | undefined {
  return and(eq(users.modelUid, stored.uid), eq(users.id, userId));
}

export function isUsersAnswer({ stored, userId }: UserKey): SQL | undefined {
  return and(eq(answers.modelUid, stored.uid), eq(answers.userId, userId));
}

/** The cache key is the user's version followed by this. */
function keySuffix({ stored }: Scope): string {
  return `.${stored.revision}.${ALGORITHM_VERSION}`;
}

function isSolved(scope: Scope): SQL {
  return sql`${users.cacheKey} = ${users.version} || ${keySuffix(scope)}`;
}

function selectHead(scope: Scope) {
  const { epoch, version, answerCount } = users;
  const cache = sql<string | null>`iif(${isSolved(scope)}, ${users.cache}, null)`.as("cache");
  return scope.db
    .select({ epoch, version, answerCount, cache })
    .from(models)
    .leftJoin(users, isUser(scope))
    .where(isCurrent(scope));
}

function selectHistory(scope: Scope, need: HistoryNeed) {
  const { db } = scope;
  // As a bound on the key, and not a filter, this spares reading the log of a solved user.
  const solvedUpTo = sql`coalesce((select version from ${users} where ${isUser(scope)} and ${isSolved(scope)}), 0)`;
  const newest = db
    .select({
      body: answers.body,
      bytes: sql<number>`sum(octet_length(body)) over (order by version desc)`.as("bytes"),
    })
    .from(answers)
    .where(
      and(
        isUsersAnswer(scope),
        isNotNull(answers.body),
        need === "always" ? undefined : gt(answers.version, solvedUpTo),
      ),
    )
    .orderBy(desc(answers.version))
    .limit(LIMITS.historyAnswers)
    .as("newest");
  return db
    .select({ body: sql<string>`body` })
    .from(newest)
    .where(lte(newest.bytes, LIMITS.historyBytes));
}

/** The reads of a snapshot, to put at the end of a batch. */
export function snapshotReads(scope: Scope, need: HistoryNeed) {
  return [selectHead(scope), selectHistory(scope, need)] as const;
}

export function toSnapshot(
  scope: Scope,
  [head]: Awaited<ReturnType<typeof selectHead>>,
  log: Awaited<ReturnType<typeof selectHistory>>,
): Snapshot {
  if (!head) throw noModel(scope.modelId);
  const version = head.version ?? 0;
  const cached = head.cache === null ? undefined : JSON.parse(head.cache);
  return {
    epoch: head.epoch,
    version,
    answerCount: head.answerCount ?? 0,
    tag: `${head.epoch ?? "new"}.${version}${keySuffix(scope)}`,
    fit: cached && { ...cached, weights: Float64Array.from(cached.weights) },
    history: log.map(({ body }): Answer => JSON.parse(body)).reverse(),
  };
}

export async function readSnapshot(scope: Scope, need: HistoryNeed): Promise<Snapshot> {
  return toSnapshot(scope, ...(await scope.db.batch(snapshotReads(scope, need))));
}

/** Does nothing if the user has moved on or been erased, so a late write does no harm. */
export async function cacheFit(
  scope: Scope,
  { epoch, version }: Snapshot,
  fit: Fit,
): Promise<void> {
  if (epoch === null) return;
  await scope.db
    .update(users)
    .set({
      cacheKey: `${version}${keySuffix(scope)}`,
      cache: JSON.stringify({ ...fit, weights: [...fit.weights] }),
    })
    .where(and(isUser(scope), eq(users.epoch, epoch), eq(users.version, version)));
}
