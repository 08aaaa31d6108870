// The answers that learning reads. An isolate remembers a user's, and reads only those that are new.

import type { Answer } from "../../answers/index.ts";
import { LIMITS } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import { createCache } from "../cache.ts";
import { IS_USER } from "../guard.ts";

/** A user's row, as far as it tells whether their log has only grown. */
export interface LogState {
  readonly epoch: string;
  readonly version: number;
  /** `version - answer_count`, which an answer leaves as it is and an undo raises. */
  readonly undone: number;
}

/** `size` is the answer's as it is stored. */
interface Sized {
  readonly version: number;
  readonly size: number;
}

export interface History extends LogState {
  /** Oldest first. */
  readonly entries: readonly (Sized & { readonly answer: Answer })[];
}

export interface HistoryRow extends Sized {
  readonly body: string;
}

/** Skips have a window of their own, so that they push out no other answer. */
const WINDOWS = [
  {
    isSkip: false,
    answers: LIMITS.historyAnswers,
    bytes: LIMITS.historyBytes,
    versions: Number.MAX_SAFE_INTEGER,
  },
  {
    isSkip: true,
    answers: LIMITS.historySkips,
    bytes: LIMITS.historyBytes / 4,
    // Or else a log with few skips would be searched to its start.
    versions: LIMITS.historyAnswers + LIMITS.historySkips,
  },
];

/** A parsed answer and its factors, against its JSON. */
const BYTES_PER_STORED_BYTE = 3;
const BYTES_PER_ANSWER = 512;

export const histories = createCache<History>("history");

/** A condition on `users`: the remembered history is the start of the present one. */
export const EXTENDS_KNOWN = `epoch = :knownEpoch and version >= :knownVersion
  and version - answer_count = :knownUndone`;

/** Each window's answers after version `since`, with the first that is past its bytes. */
export function selectHistory(since: string): string {
  const windows = WINDOWS.map(
    ({ isSkip, answers, bytes, versions }) => `select version, body, size from (
      select *, total(size) over (order by version desc) - size newer from (
        select version, body, octet_length(body) size from answers where model_uid = :uid and user_id = :user
          and version > (select max(${since}, version - ${versions}) from users where ${IS_USER})
          and body ->> 'type' ${isSkip ? "=" : "!="} 'skip' order by version desc limit ${answers}))
      where newer <= ${bytes}`,
  );
  return windows.join(" union all ");
}

/** Joins the rows of `selectHistory` to what was known. It empties `rows`, to free their text. */
export function extendHistory(
  known: History | undefined,
  state: LogState,
  rows: HistoryRow[],
): History {
  const isExtension =
    known?.epoch === state.epoch && known.undone === state.undone && known.version <= state.version;
  if (isExtension && known.version === state.version) return known;
  const all = isExtension ? [...known.entries] : [];
  for (let row = rows.pop(); row; row = rows.pop())
    all.push({ version: row.version, size: row.size, answer: JSON.parse(row.body) });
  all.sort((left, right) => right.version - left.version);
  const entries = WINDOWS.flatMap(({ isSkip, answers, bytes, versions }) => {
    let total = 0;
    return all
      .filter(
        ({ answer, version }) =>
          (answer.type === "skip") === isSkip && version > state.version - versions,
      )
      .filter(({ size }, place) => {
        total += size;
        return place < answers && total <= bytes;
      });
  });
  return { ...state, entries: entries.sort((left, right) => left.version - right.version) };
}

export function rememberHistory(key: string, history: History): void {
  const sizes = history.entries.map(({ size }) => BYTES_PER_STORED_BYTE * size + BYTES_PER_ANSWER);
  histories.set(key, history, sum(sizes));
}
