// The answers that learning reads. An isolate remembers a user's, and reads only those that are new.
import { LIMITS } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import type { Answer } from "../../model/answers.ts";
import { createCache } from "../cache.ts";

/** A user's row, as far as it tells whether their log has only grown. */
export interface LogState {
  readonly epoch: string;
  readonly version: number;
  /** `version - answer_count`, which an answer leaves as it is and an undo raises. */
  readonly undone: number;
}

export interface History extends LogState {
  /** Oldest first. */
  readonly answers: readonly Answer[];
  /** Of each answer, as stored. */
  readonly sizes: readonly number[];
}

export interface HistoryRow {
  readonly body: string;
  readonly size: number;
}

/** A parsed answer and its factors, against its JSON. */
const BYTES_PER_STORED_BYTE = 3;
const BYTES_PER_ANSWER = 512;

export const histories = createCache<History>("history", "user");

/** A condition on `users`: the remembered history is the start of the present one. */
export const EXTENDS_KNOWN = `epoch = :knownEpoch and version >= :knownVersion
  and version - answer_count = :knownUndone`;

/** The newest standing answers after version `since`, within the limits, newest first. */
export function selectHistory(since: string): string {
  return `select body, size from (
      select body, octet_length(body) size, sum(octet_length(body)) over (order by version desc) bytes
      from answers where model_uid = :uid and user_id = :user and body is not null and version > ${since}
      order by version desc limit ${LIMITS.historyAnswers})
    where bytes <= ${LIMITS.historyBytes}`;
}

/** Joins the rows of `selectHistory` to what was known. It empties `rows`, to free their text. */
export function extendHistory(
  known: History | undefined,
  state: LogState,
  rows: HistoryRow[],
): History {
  const added = known && state.version - known.version;
  // Where the limits cut the new answers short, the older ones lie past the limits too.
  const isExtension =
    known?.epoch === state.epoch && known.undone === state.undone && added === rows.length;
  if (isExtension && added === 0) return known;
  const answers = isExtension ? [...known.answers] : [];
  const sizes = isExtension ? [...known.sizes] : [];
  for (let row = rows.pop(); row; row = rows.pop()) {
    answers.push(JSON.parse(row.body));
    sizes.push(row.size);
  }
  let bytes = sum(sizes);
  let first = 0;
  while (bytes > LIMITS.historyBytes || answers.length - first > LIMITS.historyAnswers)
    bytes -= sizes[first++];
  return { ...state, answers: answers.slice(first), sizes: sizes.slice(first) };
}

export function rememberHistory(key: string, history: History): void {
  const bytes =
    BYTES_PER_STORED_BYTE * sum(history.sizes) + BYTES_PER_ANSWER * history.sizes.length;
  histories.set(key, history, bytes);
}
