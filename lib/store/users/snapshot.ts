// A user as of one round trip: their history, and what is cached of their fit and their progress.

import { Buffer } from "node:buffer";
import type { Progress } from "../../ask/progress.ts";
import { ALGORITHM_VERSION, type Fit } from "../../learn/solve.ts";
import { sum } from "../../math/vector.ts";
import type { LoggedUser, Seen } from "../../stages/user.ts";
import { createCache, makeRoom } from "../cache.ts";
import { contentsRevision } from "../catalog/stored-model.ts";
import { IS_USER, READ_REFUSAL } from "../guard.ts";
import { type Query, queries } from "../query.ts";
import { type Meanings, REFUSALS, type Refusal } from "../refusals.ts";
import type { Scope } from "../scope.ts";
import { randomTag } from "../tags.ts";
import type { Entry } from "./entries.ts";
import * as log from "./history.ts";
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
  /** The items in the log when it had this many answers. */
  readonly older?: { readonly seen: Seen[]; readonly answerCount: number } | undefined;
}

interface Head extends log.LogState {
  readonly refusal: Refusal | null;
  readonly epoch: string | null;
  readonly extendsKnown: number | null;
  readonly cacheKey: string | null;
  readonly cache: string | null;
}

/** A history's text, what that is parsed into, and the solver's program, against the text. */
const HISTORY_WORK = 6;
/** In memory: a parsed answer and its factors against its JSON, and what comes beside that. */
const BYTES = { perStoredByte: 3, perAnswer: 512, perUser: 2048, perItem: 80 };
/** Items whose scoring takes about as long as a solve. */
const SHORT_CATALOG = 2000;
/** In answers of ten options. */
const LONG_HISTORY = 20;
const NEWCOMER: Known = { epoch: null, mark: null, version: 0, answerCount: 0, history: [] };

const memory = createCache<Known>("user");

const isCached = (key: string): string => `instr(cache_key, users.version || ${key}) = 1`;
const isRemembered = (key: string): string =>
  `instr(:knownKey, users.version || ${key}) = 1 and ${log.IS_AS_KNOWN}`;
const IS_GUESSED = `cache_key = :guessKey and ${isCached("'.'")}`;

/** `:fitKey` and `:neededKey` follow the version in a cache key, if the fit is current and if the need is met. */
const READ = [
  `select ${READ_REFUSAL} refusal, epoch, ${log.markAt("users.version")} mark, coalesce(version, 0) version,
     coalesce(answer_count, 0) answerCount, ${log.EXTENDS_KNOWN} extendsKnown, cache_key cacheKey,
     case when ${IS_GUESSED} or ${isRemembered("coalesce(:neededKey, :fitKey)")} then null
       when ${isCached(":fitKey")} then cache end cache
   from (select 1) left join users on ${IS_USER}`,
  // As a bound on the key, and not a filter, this spares reading what is not needed.
  log.selectHistory(`case when ${IS_GUESSED} then version
    when :hasHistory and ${log.EXTENDS_KNOWN} then :knownVersion
    when ${isCached(":neededKey")} or ${isRemembered(":neededKey")} then version else 0 end`),
];

/** A cache key is the user's version followed by one of these. */
function keysOf({ stored }: Scope): Record<"fit" | "state", string> {
  const fit = `.${stored.fitRevision}.${ALGORITHM_VERSION}/`;
  return { fit, state: `${fit}${contentsRevision(stored)}/` };
}

function recall({ stored, userId }: Scope): Known {
  return memory.get(`${stored.uid}/${userId}`) ?? NEWCOMER;
}

function remember({ stored, userId }: Scope, known: Known): void {
  const { history = [], solved, older } = known;
  const answers = sum(history.map(({ size }) => BYTES.perStoredByte * size + BYTES.perAnswer));
  // The learner keeps one more belief of a long history, to go on from.
  const fits = history.length > LONG_HISTORY ? 2 : 1;
  const items = sum((older?.seen ?? []).map(({ id }) => BYTES.perItem + id.length));
  memory.set(
    `${stored.uid}/${userId}`,
    known,
    BYTES.perUser + answers + items + fits * (solved?.bytes ?? 0),
  );
}

function toUser(id: string, { version, answerCount, history = [] }: Known): LoggedUser {
  return { id, version, answerCount, history: history.map(({ answer }) => answer) };
}

export type Solver = (user: LoggedUser, need: "fit" | "state") => Solved;

type Guess = ReturnType<typeof guessState>;

/**
 * Solves a user before new entries are stored, so that one write can hold both. That is right if their
 * log is as remembered and all the entries are new, and `after` is then what to remember.
 */
export function guessState(scope: Scope, entries: readonly Entry[], solve: Solver) {
  const known = recall(scope);
  if (!known.history || known.history.some(({ answer }) => answer.id === entries[0].id)) return;
  const rows = entries.map(({ body }, index) => ({
    version: known.version + index + 1,
    size: Buffer.byteLength(body as string),
    body: body as string,
  }));
  const [version, answerCount] = [known.version + rows.length, known.answerCount + rows.length];
  const history = log.extendHistory(known.history, rows, version);
  const later = { ...known, version, answerCount, history };
  // A user who is not remembered is seldom new, so that guess is not worth a pass over a long catalog.
  const need = known === NEWCOMER && scope.stored.itemCount > SHORT_CATALOG ? "fit" : "state";
  const { fit, progress } = solve(toUser(scope.userId, later), need);
  const guessKey = version + keysOf(scope)[need] + randomTag();
  const guessCache = encodeSolved({ fit, progress });
  const after = { ...later, solved: { fit, progress, key: guessKey, bytes: guessCache.length } };
  return { ...log.knownParams(known), guessVersion: version, guessKey, guessCache, after };
}

/** A snapshot's two queries, and what makes it from their rows. */
export function prepareSnapshot(scope: Scope, need: Need, guess?: Guess) {
  const keys = keysOf(scope);
  const known = need === "log" ? NEWCOMER : recall(scope);
  const neededKey = need === "fit" || need === "state" ? keys[need] : null;
  const params = {
    ...scope.guard,
    ...log.knownParams(known),
    fitKey: need === "log" ? null : keys.fit,
    neededKey,
    knownKey: known.solved?.key,
    guessKey: guess?.guessKey,
    hasHistory: known.history !== undefined,
  };
  const finish = (results: D1Result[]): Snapshot => {
    const [[head], rows] = results.map((each) => each.results) as [Head[], log.HistoryRow[]];
    const { refusal, extendsKnown, cacheKey: key, cache, ...state } = head;
    if (refusal) throw REFUSALS[refusal]();
    const isGuessed = key === guess?.guessKey && state.version === guess.guessVersion;
    const kept = isGuessed ? guess.after : extendsKnown ? known : undefined;
    const solved: Known["solved"] =
      key && cache ? { ...decodeSolved<Solved>(cache), key, bytes: cache.length } : kept?.solved;
    const has = (part: string | null) => part && solved?.key.startsWith(state.version + part);
    makeRoom(HISTORY_WORK * sum(rows.map(({ size }) => size)));
    const start = kept?.history ?? (has(neededKey) ? undefined : []);
    const history = start && log.extendHistory(start, rows, state.version);
    const now = { ...state, solved, history, older: kept?.older };
    const isNew = now.history !== known.history || solved !== known.solved;
    if (state.epoch === null) forgetUser(scope.stored.uid, scope.userId);
    else if (need !== "log" && isNew) remember(scope, now);
    const fit = has(keys.fit) ? solved?.fit : undefined;
    const progress = has(keys.state) ? solved?.progress : undefined;
    return { ...toUser(scope.userId, now), epoch: state.epoch, fit, progress };
  };
  return { batch: queries(READ, params), finish };
}

/** One round trip, which runs `writes` first. Those must start with a guard. */
export async function readSnapshot(
  scope: Scope,
  need: Need,
  { writes = [], guess, meanings }: { writes?: Query[]; guess?: Guess; meanings?: Meanings } = {},
): Promise<Snapshot> {
  const { batch, finish } = prepareSnapshot(scope, need, guess);
  const snapshot = finish((await scope.home.batch([...writes, ...batch], meanings)).slice(-2));
  // So a request that is refused after heavy work does not do that work again.
  scope.isFresh ||= !scope.cluster.mayLag;
  scope.cluster.cost.onAccept();
  return snapshot;
}

/** Adds `older`, where the history has begun to forget. It costs a round trip once for each history's length. */
export async function withOlder(scope: Scope, user: Snapshot, isNeeded = false): Promise<Snapshot> {
  const { epoch, version, answerCount, history } = user;
  if (!isNeeded || history.length >= answerCount) return user;
  const isSame = (known: Known): boolean => known.epoch === epoch && known.version === version;
  const known = recall(scope);
  if (isSame(known) && known.older && answerCount - known.older.answerCount < history.length)
    return { ...user, older: known.older.seen };
  const seen = await scope.home.run<Seen>(log.SELECT_SEEN, { ...scope.guard, version });
  if (recall(scope) === known && isSame(known))
    remember(scope, { ...known, older: { seen, answerCount } });
  return { ...user, older: seen };
}

const UPDATE_CACHE = `update users set cache_key = :key, cache = :cache
  where ${IS_USER} and epoch = :epoch and version = :version`;

/** After the reply. A write that is lost costs only a solve, and one that is late does nothing. */
export function cacheSolved(
  scope: Scope,
  { epoch, version, hasWritten }: Snapshot,
  { fit, progress }: Solved,
): void {
  if (epoch === null) return;
  const key = version + keysOf(scope)[progress ? "state" : "fit"];
  const [known, cache] = [recall(scope), encodeSolved({ fit, progress })];
  if (known.epoch === epoch && known.version === version)
    remember(scope, { ...known, solved: { fit, progress, key, bytes: cache.length } });
  const values = { ...scope.guard, epoch, version, key, cache };
  if (!hasWritten) scope.cluster.cost.defer(scope.home.batch(queries([UPDATE_CACHE], values)));
}

/** Other isolates' copies can no longer be reached, since the epoch is gone. They stay until evicted. */
export function forgetUser(uid: string, userId: string): void {
  memory.delete(`${uid}/${userId}`);
}
