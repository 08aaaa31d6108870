import { ALGORITHM_VERSION } from "../../learn/solve.ts";
import { sum } from "../../math/vector.ts";
import type { LoggedUser, Solved } from "../../stages/state.ts";
import { createCache } from "../cache.ts";
import { loadPinnedModel } from "../catalog/populations.ts";
import { HISTORY_WORK } from "../footprint.ts";
import type { Refusal } from "../schema.ts";
import type { Scope } from "../scope.ts";
import { type Query, statement } from "../statement.ts";
import { explainRefusal, type Guard, IS_USER, READ_REFUSAL, refused } from "./guard.ts";
import {
  EXTENDS_KNOWN,
  extendHistory,
  type HistoryRow,
  histories,
  rememberHistory,
  selectHistory,
} from "./history.ts";
import { decodeSolved, encodeSolved, solvedBytes } from "./solved.ts";

/** One user at one instant. */
export interface Snapshot extends LoggedUser {
  /** Null until the first answer. */
  readonly epoch: string | null;
  /** Changes whenever the weights may. */
  readonly tag: string;
  /** From the cache, if that is current. */
  readonly solved: Solved | undefined;
}

/**
 * With "weights", a solved snapshot comes without what solving needs: the history and the prior.
 * With "log", nothing comes from a cache or from memory.
 */
export type Need = "weights" | "history" | "log";

interface Head {
  readonly refusal: Refusal | null;
  readonly epoch: string | null;
  readonly version: number;
  readonly answerCount: number;
  readonly priorId: string | null;
  readonly cache: string | null;
}

interface Known {
  readonly user: string;
  readonly suffix: string | null;
  readonly needsHistory: number;
  /** The epoch and cache key of the fit that the isolate remembers. */
  readonly knownFit: string | null;
  readonly knownEpoch: string | null;
  readonly knownVersion: number | null;
  readonly knownUndone: number | null;
}

const fits = createCache<{ key: string; solved: Solved }>("fit", "user");

const IS_CACHED = "cache_key = version || :suffix";
const IS_REMEMBERED = "epoch || '.' || version || :suffix = :knownFit";

const selectHead = statement<Guard & Known, Head>(
  `select ${READ_REFUSAL} refusal, epoch, coalesce(version, 0) version,
     coalesce(answer_count, 0) answerCount, prior_id priorId,
     case when ${IS_REMEMBERED} then null when ${IS_CACHED} then cache end cache
   from (select 1) left join users on ${IS_USER}`,
);

// As a bound on the key, and not a filter, this spares reading what is not needed.
const selectLog = statement<Guard & Known, HistoryRow>(
  selectHistory(`(select case
    when not :needsHistory and (${IS_CACHED} or ${IS_REMEMBERED}) then version
    when ${EXTENDS_KNOWN} then :knownVersion else 0 end from users where ${IS_USER})`),
);

const updateCache = statement<
  Guard & { user: string; epoch: string; version: number; suffix: string; cache: string }
>(
  `update users set cache_key = version || :suffix, cache = :cache
   where ${IS_USER} and epoch = :epoch and version = :version`,
);

/** The cache key is the user's version followed by this. */
function keySuffix({ stored }: Scope): string {
  return `.${stored.revision}.${ALGORITHM_VERSION}`;
}

function fitKey(scope: Scope, { epoch, version }: Pick<Snapshot, "epoch" | "version">): string {
  return `${epoch}.${version}${keySuffix(scope)}`;
}

function memoryKey({ stored, userId }: { stored: { uid: string }; userId: string }): string {
  return `${stored.uid}/${userId}`;
}

/** A snapshot's two queries, and what makes it from their rows. */
export function prepareSnapshot(scope: Scope, need: Need) {
  const key = memoryKey(scope);
  const [fit, known] = need === "log" ? [] : [fits.get(key), histories.get(key)];
  const params = {
    ...scope.guard,
    suffix: need === "log" ? null : keySuffix(scope),
    needsHistory: Number(need !== "weights"),
    knownFit: fit?.key ?? null,
    knownEpoch: known?.epoch ?? null,
    knownVersion: known?.version ?? null,
    knownUndone: known?.undone ?? null,
  };
  const finish = async ([head]: Head[], rows: HistoryRow[]): Promise<Snapshot> => {
    if (head.refusal) throw refused(head.refusal);
    const { epoch, version, answerCount, cache } = head;
    const { stored } = scope;
    const priorId = epoch === null ? stored.priorId : head.priorId;
    let solved = fit?.key === fitKey(scope, head) ? fit.solved : undefined;
    if (cache !== null) solved = rememberSolved(scope, head, decodeSolved(cache));
    const tag = `${epoch ?? "new"}.${priorId ?? "own"}.${version}${keySuffix(scope)}`;
    const user = { id: scope.userId, epoch, version, answerCount, tag, solved };
    if (epoch === null || (solved && need === "weights")) {
      return { ...user, model: stored.newcomer, history: [] };
    }
    scope.cluster.claim.makeRoom(HISTORY_WORK * sum(rows.map(({ size }) => size)));
    const log = extendHistory(known, { epoch, version, undone: version - answerCount }, rows);
    if (need !== "log" && log !== known) rememberHistory(key, log);
    const history = log.answers;
    const isCurrent = priorId === stored.priorId;
    return {
      ...user,
      history,
      model: isCurrent ? stored.newcomer : await loadPinnedModel(scope, priorId),
    };
  };
  return { queries: [selectHead(params), selectLog(params)] as const, finish };
}

/** One round trip, which runs `writes` first. Those must start with a guard. */
export async function readSnapshot(
  scope: Scope,
  need: Need,
  writes: readonly Query<unknown>[] = [],
): Promise<Snapshot> {
  const { queries, finish } = prepareSnapshot(scope, need);
  const results = await scope.home.run(writes, ...queries).catch(explainRefusal);
  if (writes.length > 0) scope.cluster.claim.noteStored();
  return finish(...results);
}

function rememberSolved(
  scope: Scope,
  user: Pick<Snapshot, "epoch" | "version">,
  solved: Solved,
): Solved {
  return fits.set(memoryKey(scope), { key: fitKey(scope, user), solved }, solvedBytes(solved))
    .solved;
}

/** Does nothing if the user has moved on or been erased, so a late write does no harm. */
export async function cacheSolved(scope: Scope, snapshot: Snapshot, solved: Solved): Promise<void> {
  const { epoch, version } = snapshot;
  if (epoch === null) return;
  rememberSolved(scope, snapshot, solved);
  const [suffix, cache] = [keySuffix(scope), encodeSolved(solved)];
  await scope.home.batch([updateCache({ ...scope.guard, epoch, version, suffix, cache })]);
}

/** Other isolates' copies can no longer be reached, since the epoch is gone. They stay until evicted. */
export function forgetUser(uid: string, userId: string): void {
  for (const cache of [fits, histories]) cache.delete(memoryKey({ stored: { uid }, userId }));
}
