// A user as of one round trip: their history, and what is cached of their fit and their progress.
import type { Progress } from "../../ask/progress.ts";
import { ALGORITHM_VERSION, type Fit } from "../../learn/solve.ts";
import { sum } from "../../math/vector.ts";
import type { LoggedUser } from "../../stages/user.ts";
import { createCache, makeRoom } from "../cache.ts";
import { contentsRevision } from "../catalog/stored-model.ts";
import { explainRefusal, type Guard, IS_USER, READ_REFUSAL, refused } from "../guard.ts";
import type { Refusal } from "../schema.ts";
import type { Scope } from "../scope.ts";
import { type Query, statement } from "../statement.ts";
import {
  EXTENDS_KNOWN,
  extendHistory,
  type HistoryRow,
  histories,
  rememberHistory,
  selectHistory,
} from "./history.ts";
import { seenItems } from "./seen.ts";
import { decodeSolved, encodeSolved } from "./solved.ts";

/** Progress depends on the items and the layouts too, so a fit may outlast it. */
interface Solved {
  readonly fit: Fit;
  readonly progress?: Progress | undefined;
}

/** It has as much of `Solved` as is cached and current. */
export interface Snapshot extends LoggedUser, Partial<Solved> {
  /** Null until the first answer. */
  readonly epoch: string | null;
}

/**
 * The history is left out if the cache meets the need: "fit", or "state", which is the fit and the
 * progress. With "log", nothing comes from a cache or from memory.
 */
export type Need = "fit" | "state" | "history" | "log";

interface Head {
  readonly refusal: Refusal | null;
  readonly epoch: string | null;
  readonly version: number;
  readonly answerCount: number;
  readonly cacheKey: string | null;
  readonly cache: string | null;
}

interface Known {
  readonly user: string;
  /** What follows the version at the start of a cache key: if the fit is current, and if the need is met. */
  readonly fitKey: string | null;
  readonly neededKey: string | null;
  /** The epoch and cache key of the fit that the isolate remembers. */
  readonly knownFit: string | null;
  readonly knownEpoch: string | null;
  readonly knownVersion: number | null;
  readonly knownUndone: number | null;
}

/** A history's text, what that is parsed into, and the solver's program, against the text. */
const HISTORY_WORK = 6;
const BYTES_PER_FIT = 2048;

const fits = createCache<Solved & { key: string }>("fit");

const isCached = (key: string): string => `instr(cache_key, users.version || ${key}) = 1`;
const isRemembered = (key: string): string =>
  `instr(:knownFit, epoch || users.version || ${key}) = 1`;

const selectHead = statement<Guard & Known, Head>(
  `select ${READ_REFUSAL} refusal, epoch, coalesce(version, 0) version,
     coalesce(answer_count, 0) answerCount, cache_key cacheKey,
     case when ${isRemembered("coalesce(:neededKey, :fitKey)")} then null when ${isCached(":fitKey")} then cache end cache
   from (select 1) left join users on ${IS_USER}`,
);

// As a bound on the key, and not a filter, this spares reading what is not needed.
const selectLog = statement<Guard & Known, HistoryRow>(
  selectHistory(`case when ${isCached(":neededKey")} or ${isRemembered(":neededKey")} then version
    when ${EXTENDS_KNOWN} then :knownVersion else 0 end`),
);

const updateCache = statement<
  Guard & { user: string; epoch: string; version: number; key: string; cache: string }
>(
  `update users set cache_key = :key, cache = :cache
   where ${IS_USER} and epoch = :epoch and version = :version`,
);

/** A cache key is the user's version followed by one of these. */
function keysOf({ stored }: Scope): Record<"fit" | "state", string> {
  const fit = `.${stored.fitRevision}.${ALGORITHM_VERSION}/`;
  return { fit, state: `${fit}${contentsRevision(stored)}/` };
}

function memoryKey({ stored, userId }: { stored: { uid: string }; userId: string }): string {
  return `${stored.uid}/${userId}`;
}

/** A snapshot's two queries, and what makes it from their rows. */
export function prepareSnapshot(scope: Scope, need: Need) {
  const key = memoryKey(scope);
  const keys = keysOf(scope);
  const [remembered, known] = need === "log" ? [] : [fits.get(key), histories.get(key)];
  const params = {
    ...scope.guard,
    fitKey: need === "log" ? null : keys.fit,
    neededKey: need === "fit" || need === "state" ? keys[need] : null,
    knownFit: remembered?.key ?? null,
    knownEpoch: known?.epoch ?? null,
    knownVersion: known?.version ?? null,
    knownUndone: known?.undone ?? null,
  };
  const finish = ([head]: Head[], rows: HistoryRow[]): Snapshot => {
    if (head.refusal) throw refused(head.refusal);
    const { epoch, version, answerCount, cacheKey, cache } = head;
    const solved =
      cache === null
        ? remembered
        : remember(scope, `${epoch}${cacheKey}`, decodeSolved(cache), cache);
    const has = (part: keyof typeof keys) =>
      solved?.key.startsWith(`${epoch}${version}${keys[part]}`);
    const user = {
      id: scope.userId,
      epoch,
      version,
      answerCount,
      fit: has("fit") ? solved?.fit : undefined,
      progress: has("state") ? solved?.progress : undefined,
    };
    if (epoch === null || ((need === "fit" || need === "state") && has(need)))
      return { ...user, history: [] };
    makeRoom(HISTORY_WORK * sum(rows.map(({ size }) => size)));
    const log = extendHistory(known, { epoch, version, undone: version - answerCount }, rows);
    if (need !== "log" && log !== known) rememberHistory(key, log);
    return { ...user, history: log.entries.map(({ answer }) => answer) };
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
  return finish(...(await scope.home.run(writes, ...queries).catch(explainRefusal)));
}

function remember(scope: Scope, key: string, solved: Solved, text: string) {
  return fits.set(memoryKey(scope), { ...solved, key }, BYTES_PER_FIT + text.length);
}

/** Does nothing if the user has moved on or been erased, so a late write does no harm. */
export async function cacheSolved(
  scope: Scope,
  snapshot: Snapshot,
  { fit, progress }: Solved,
): Promise<void> {
  const { epoch, version } = snapshot;
  if (epoch === null) return;
  const key = `${version}${keysOf(scope)[progress ? "state" : "fit"]}`;
  const cache = encodeSolved({ fit, progress });
  remember(scope, `${epoch}${key}`, { fit, progress }, cache);
  await scope.home.batch([updateCache({ ...scope.guard, epoch, version, key, cache })]);
}

/** Other isolates' copies can no longer be reached, since the epoch is gone. They stay until evicted. */
export function forgetUser(uid: string, userId: string): void {
  for (const cache of [fits, histories, seenItems])
    cache.delete(memoryKey({ stored: { uid }, userId }));
}
