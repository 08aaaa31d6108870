import { and, desc, eq, gt, isNotNull, lte, type SQL, sql } from "drizzle-orm";
import { withPopulation } from "../learn/population/population.ts";
import { ALGORITHM_VERSION } from "../learn/solve.ts";
import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import type { Model } from "../model/model.ts";
import { noModel } from "./models.ts";
import { answers, models, priors, users } from "./schema.ts";
import { isCurrent, type Scope } from "./scope.ts";
import { decodeSolved, encodeSolved, type Solved } from "./solved.ts";

/** One user at one instant. */
export interface Snapshot {
  /** Null until the first answer. */
  readonly epoch: string | null;
  readonly version: number;
  readonly answerCount: number;
  /** Changes whenever the weights may. */
  readonly tag: string;
  /** The model with the user's own prior. */
  readonly model: Model;
  /** From the cache, if that is current. */
  readonly solved: Solved | undefined;
  /** The standing answers that learning reads, oldest first. */
  readonly history: readonly Answer[];
}

/** With "if-unsolved", a solved snapshot comes without what solving needs: the history and the prior. */
export type HistoryNeed = "always" | "if-unsolved";

export interface UserKey extends Pick<Scope, "db" | "userId"> {
  readonly stored: { readonly uid: string };
}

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

function selectHead(scope: Scope, need: HistoryNeed) {
  const { epoch, version, answerCount, priorId } = users;
  const cache = sql<string | null>`iif(${isSolved(scope)}, ${users.cache}, null)`.as("cache");
  const isOlderPrior = and(
    eq(priors.modelUid, users.modelUid),
    eq(priors.id, users.priorId),
    sql`${users.priorId} is not ${scope.stored.priorId}`,
    need === "always" ? undefined : sql`(${isSolved(scope)}) is not 1`,
  );
  return scope.db
    .select({ epoch, version, answerCount, priorId, cache, population: priors.population })
    .from(models)
    .leftJoin(users, isUser(scope))
    .leftJoin(priors, isOlderPrior)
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
  return [selectHead(scope, need), selectHistory(scope, need)] as const;
}

export function toSnapshot(
  scope: Scope,
  [head]: Awaited<ReturnType<typeof selectHead>>,
  log: Awaited<ReturnType<typeof selectHistory>>,
): Snapshot {
  if (!head) throw noModel(scope.modelId);
  const version = head.version ?? 0;
  const { model, newcomer, priorId: currentPrior } = scope.stored;
  const priorId = head.epoch === null ? currentPrior : head.priorId;
  return {
    epoch: head.epoch,
    version,
    answerCount: head.answerCount ?? 0,
    tag: `${head.epoch ?? "new"}.${priorId ?? "own"}.${version}${keySuffix(scope)}`,
    model: priorId === currentPrior ? newcomer : withPopulation(model, head.population),
    solved: head.cache === null ? undefined : decodeSolved(head.cache),
    history: log.map(({ body }): Answer => JSON.parse(body)).reverse(),
  };
}

export async function readSnapshot(scope: Scope, need: HistoryNeed): Promise<Snapshot> {
  return toSnapshot(scope, ...(await scope.db.batch(snapshotReads(scope, need))));
}

/** Does nothing if the user has moved on or been erased, so a late write does no harm. */
export async function cacheSolved(
  scope: Scope,
  { epoch, version }: Snapshot,
  solved: Solved,
): Promise<void> {
  if (epoch === null) return;
  await scope.db
    .update(users)
    .set({
      cacheKey: `${version}${keySuffix(scope)}`,
      cache: encodeSolved(solved),
    })
    .where(and(isUser(scope), eq(users.epoch, epoch), eq(users.version, version)));
}
