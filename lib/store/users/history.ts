// The answers that learning reads. An isolate remembers a user's, and reads only those that are new.

import type { Answer } from "../../answers/index.ts";
import { LIMITS } from "../../limits.ts";
import { countSteps } from "../../work.ts";
import { IS_USER } from "../guard.ts";

/** A user's row, as far as it tells whether their log has only grown. */
export interface LogState {
  /** See `markAt`. Null until the first answer. */
  readonly mark: string | null;
  readonly version: number;
  readonly answerCount: number;
}

/** `size` is the answer's as it is stored. */
interface Sized {
  readonly version: number;
  readonly size: number;
}

/** Oldest first. */
export type History = readonly (Sized & { readonly answer: Answer })[];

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

/** To receive an answer, parse it and work out its factors. */
const STEPS = { perByte: 50, perAnswer: 10_000 };

/** An expression on `users`: their epoch and newest answer. After a restore, a version can come twice. */
export function markAt(version: string): string {
  return `users.epoch || (select id || created_at from answers where model_uid = :uid and user_id = :user
    and version <= ${version} order by version desc limit 1)`;
}

export function knownParams({ mark, version, answerCount }: LogState) {
  return { knownMark: mark, knownVersion: version, knownUndone: version - answerCount };
}

/** Conditions on `users`: the remembered log is the start of the present one, and it is all of it. */
export const EXTENDS_KNOWN = `version >= :knownVersion and version - answer_count = :knownUndone
  and ${markAt(":knownVersion")} = :knownMark`;
export const IS_AS_KNOWN = `version = :knownVersion and ${EXTENDS_KNOWN}`;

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

/** The items that a log has answered about. It is `shownOptions` in SQL, so that no values are read out. */
export const SELECT_SEEN = `select shown.value ->> 'id' id, max(json_array_length(options) = 1) isCard from (
    select version, coalesce(body -> 'options', '[' || (body -> 'item') || ']',
      json_array(body -> 'before', body -> 'after')) options
    from answers where model_uid = :uid and user_id = :user and version <= :version),
  json_each(options) shown
  where shown.value ->> 'id' is not null
  group by 1 order by max(version) desc limit ${LIMITS.items}`;

/** Joins the rows of `selectHistory` to what was known. It empties `rows`, to free their text. */
export function extendHistory(known: History, rows: HistoryRow[], newest: number): History {
  if (rows.length === 0) return known;
  const all = [...known];
  for (let row = rows.pop(); row; row = rows.pop()) {
    countSteps(STEPS.perAnswer + STEPS.perByte * row.size);
    all.push({ version: row.version, size: row.size, answer: JSON.parse(row.body) });
  }
  all.sort((left, right) => right.version - left.version);
  const entries = WINDOWS.flatMap(({ isSkip, answers, bytes, versions }) => {
    let total = 0;
    return all
      .filter(
        ({ answer, version }) => (answer.type === "skip") === isSkip && version > newest - versions,
      )
      .filter(({ size }, place) => {
        total += size;
        return place < answers && total <= bytes;
      });
  });
  return entries.sort((left, right) => left.version - right.version);
}
