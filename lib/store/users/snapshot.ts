// A user as of one round trip: their history, and what is cached of their fit and their progress.

import { Buffer } from "node:buffer";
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
import { randomTag } from "../tags.ts";
import type { Entry, Guess } from "./entries.ts";
import * as log from "./history.ts";
import { seenItems } from "./seen.ts";
import { decodeSolved, encodeSolved } from "./solved.ts";

/** Progress depends on the items and the layouts too, so a fit may outlast it. */
export interface Solved {
  readonly fit: Fit;
  readonly progress?: Progress | undefined;
}

/** It has as much of `Solved` as is cached and current. */
export interface Snapshot extends LoggedUser, Partial<Solved> {
  /** Null until the first answer. */
  readonly epoch: string | null;
  /** The request has had its one write, so what it solves now is left for a reader to cache. */
  readonly hasWritten?: boolean;
}

/**
 * The history may be left out if the cache meets the need: "fit", or "state", which is the fit and the
 * progress. With "log", nothing comes from a cache or from memory.
 */
export type Need = "fit" | "state" | "history" | "log";

/** What an isolate remembers of a user. */
interface Known extends log.LogState {
  readonly epoch: string | null;
  readonly history?: log.History | undefined;
  readonly solved?: (Solved & { readonly key: string; readonly bytes: number }) | undefined;
}

interface Head extends log.LogState {
  readonly refusal: Refusal | null;
  readonly epoch: string | null;
  readonly extendsKnown: number | null;
  readonly cacheKey: string | null;
  readonly cache: string | null;
}

/** What follows the version at the start of a cache key: if the fit is current, and if the need is met. */
type Keys = Record<"fitKey" | "neededKey" | "knownKey" | "guessKey", string | null>;
type Params = Guard & log.KnownParams & Keys & { user: string; hasHistory: number };

/** A history's text, what that is parsed into, and the solver's program, against the text. */
const HISTORY_WORK = 6;
/** In memory: a parsed answer and its factors against its JSON, and what comes beside that. */
const BYTES = { perStoredByte: 3, perAnswer: 512, perUser: 2048 };
const NEWCOMER: Known = { epoch: null, mark: null, version: 0, answerCount: 0, history: [] };

const memory = createCache<Known>("user");

const isCached = (key: string): string => `instr(cache_key, users.version || ${key}) = 1`;
const isRemembered = (key: string): string =>
  `instr(:knownKey, users.version || ${key}) = 1 and ${log.IS_AS_KNOWN}`;
const IS_GUESSED = `cache_key = :guessKey and ${isCached("'.'")}`;

const selectHead = statement<Params, Head>(
  `select ${READ_REFUSAL} refusal, epoch, ${log.markAt("users.version")} mark, coalesce(version, 0) version,
     coalesce(answer_count, 0) answerCount, ${log.EXTENDS_KNOWN} extendsKnown, cache_key cacheKey,
     case when ${IS_GUESSED} or ${isRemembered("coalesce(:neededKey, :fitKey)")} then null
       when ${isCached(":fitKey")} then cache end cache
   from (select 1) left join users on ${IS_USER}`,
);

// As a bound on the key, and not a filter, this spares reading what is not needed.
const selectLog = statement<Params, log.HistoryRow>(
  log.selectHistory(`case when ${IS_GUESSED} then version
    when :hasHistory and ${log.EXTENDS_KNOWN} then :knownVersion
    when ${isCached(":neededKey")} or ${isRemembered(":neededKey")} then version else 0 end`),
);

/** A cache key is the user's version followed by one of these. */
function keysOf({ stored }: Scope): Record<"fit" | "state", string> {
  const fit = `.${stored.fitRevision}.${ALGORITHM_VERSION}/`;
  return { fit, state: `${fit}${contentsRevision(stored)}/` };
}

function recall({ stored, userId }: Scope): Known {
  return memory.get(`${stored.uid}/${userId}`) ?? NEWCOMER;
}

function remember({ stored, userId }: Scope, known: Known): void {
  const { history = [], solved } = known;
  const answers = sum(history.map(({ size }) => BYTES.perStoredByte * size + BYTES.perAnswer));
  memory.set(`${stored.uid}/${userId}`, known, BYTES.perUser + answers + (solved?.bytes ?? 0));
}

function toUser(id: string, { version, answerCount, history = [] }: Known): LoggedUser {
  return { id, version, answerCount, history: history.map(({ answer }) => answer) };
}

/** `after` is what to remember if the guess proves right. */
type Guessed = Guess & { readonly after: Known };

/** Solves a user before new entries are stored, so that one write can hold both. */
export function guessState(
  scope: Scope,
  entries: readonly Entry[],
  solve: (user: LoggedUser) => Solved,
): Guessed | undefined {
  const known = recall(scope);
  if (!known.history || known.history.some(({ answer }) => answer.id === entries[0].id)) return;
  const rows = entries.map(({ body }, index) => ({
    version: known.version + index + 1,
    size: Buffer.byteLength(body as string),
    body: body as string,
  }));
  const [version, answerCount] = [known.version + rows.length, known.answerCount + rows.length];
  const later = {
    ...known,
    version,
    answerCount,
    history: log.extendHistory(known.history, rows, version),
  };
  const { fit, progress } = solve(toUser(scope.userId, later));
  const [key, cache] = [
    version + keysOf(scope).state + randomTag(),
    encodeSolved({ fit, progress }),
  ];
  const after = { ...later, solved: { fit, progress, key, bytes: cache.length } };
  return {
    ...log.knownParams(known),
    guessVersion: version,
    guessKey: key,
    guessCache: cache,
    after,
  };
}

/** A snapshot's two queries, and what makes it from their rows. */
export function prepareSnapshot(scope: Scope, need: Need, guess?: Guessed) {
  const keys = keysOf(scope);
  const known = need === "log" ? NEWCOMER : recall(scope);
  const neededKey = need === "fit" || need === "state" ? keys[need] : null;
  const params = {
    ...scope.guard,
    ...log.knownParams(known),
    fitKey: need === "log" ? null : keys.fit,
    neededKey,
    knownKey: known.solved?.key ?? null,
    guessKey: guess?.guessKey ?? null,
    hasHistory: Number(known.history !== undefined),
  };
  const finish = ([head]: Head[], rows: log.HistoryRow[]): Snapshot => {
    const { refusal, extendsKnown, cacheKey: key, cache, ...state } = head;
    if (refusal) throw refused(refusal);
    const isGuessed = key === guess?.guessKey && state.version === guess.guessVersion;
    const kept = isGuessed ? guess.after : extendsKnown ? known : undefined;
    const solved: Known["solved"] =
      key && cache ? { ...decodeSolved<Solved>(cache), key, bytes: cache.length } : kept?.solved;
    const has = (part: string | null) => part && solved?.key.startsWith(state.version + part);
    makeRoom(HISTORY_WORK * sum(rows.map(({ size }) => size)));
    const start = kept?.history ?? (has(neededKey) ? undefined : []);
    const now = {
      ...state,
      solved,
      history: start && log.extendHistory(start, rows, state.version),
    };
    const isNew = now.history !== known.history || solved !== known.solved;
    if (state.epoch === null) forgetUser(scope.stored.uid, scope.userId);
    else if (need !== "log" && isNew) remember(scope, now);
    const fit = has(keys.fit) ? solved?.fit : undefined;
    const progress = has(keys.state) ? solved?.progress : undefined;
    return { ...toUser(scope.userId, now), epoch: state.epoch, fit, progress };
  };
  return { queries: [selectHead(params), selectLog(params)] as const, finish };
}

/** One round trip, which runs `writes` first. Those must start with a guard. */
export async function readSnapshot(
  scope: Scope,
  need: Need,
  writes: readonly Query<unknown>[] = [],
  guess?: Guessed,
): Promise<Snapshot> {
  const { queries, finish } = prepareSnapshot(scope, need, guess);
  const snapshot = finish(...(await scope.home.run(writes, ...queries).catch(explainRefusal)));
  // So a request that is refused after heavy work does not do that work again.
  scope.isFresh ||= !scope.cluster.mayLag;
  return snapshot;
}

const updateCache = statement<
  Guard & { user: string; epoch: string; version: number; key: string; cache: string }
>(
  `update users set cache_key = :key, cache = :cache
   where ${IS_USER} and epoch = :epoch and version = :version`,
);

/** Does nothing if the user has moved on or been erased, so a late write does no harm. */
export async function cacheSolved(
  scope: Scope,
  { epoch, version, hasWritten }: Snapshot,
  { fit, progress }: Solved,
): Promise<void> {
  if (epoch === null) return;
  const key = version + keysOf(scope)[progress ? "state" : "fit"];
  const [known, cache] = [recall(scope), encodeSolved({ fit, progress })];
  if (known.epoch === epoch && known.version === version)
    remember(scope, { ...known, solved: { fit, progress, key, bytes: cache.length } });
  if (!hasWritten)
    await scope.home.batch([updateCache({ ...scope.guard, epoch, version, key, cache })]);
}

/** Other isolates' copies can no longer be reached, since the epoch is gone. They stay until evicted. */
export function forgetUser(uid: string, userId: string): void {
  for (const cache of [memory, seenItems]) cache.delete(`${uid}/${userId}`);
}
