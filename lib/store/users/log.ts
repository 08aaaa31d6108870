// The writes to a user's log of answers. Each is one round trip, and gives the user as it left them.

import { Buffer } from "node:buffer";
import { type Fingerprints, idTaken, noAnswer } from "../../answers/identify.ts";
import type { Answer } from "../../answers/index.ts";
import { LIMITS } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import { Problem } from "../../problem.ts";
import { GUARD_WRITE } from "../guard.ts";
import { queries } from "../query.ts";
import { refusing } from "../refusals.ts";
import type { Scope } from "../scope.ts";
import { prepareBilling } from "../tenants/usage.ts";
import { appending, type Entry, findStored, UNDO } from "./entries.ts";
import { guessState, readSnapshot, type Snapshot, type Solver } from "./snapshot.ts";

/** Of answers whose state goes in their own write. More are solved after it, which takes less memory. */
const GUESSED_CHARACTERS = 400_000;

export function toEntries(
  userId: string,
  sent: readonly Answer[],
  fingerprints: Fingerprints,
): Entry[] {
  const createdAt = Date.now();
  let size = 0;
  return sent.map((answer) => {
    const body = JSON.stringify(answer);
    size += body.length;
    if (size > LIMITS.historyBytes) {
      const detail = `With their items' values, these answers pass ${LIMITS.historyBytes} bytes. Send fewer at a time.`;
      throw new Problem("too-large", detail);
    }
    if (Buffer.byteLength(body) > LIMITS.answerBytes) {
      const detail = `An answer is over ${LIMITS.answerBytes} bytes as JSON. Send fewer or smaller options.`;
      throw new Problem("too-large", detail);
    }
    const { id } = answer;
    return { userId, id, fingerprint: fingerprints.get(id) ?? "", createdAt, body };
  });
}

/** Which of a request's ids the log has seen, undone answers included. Refuses one that is taken. */
export async function findStoredIds(
  scope: Scope,
  fingerprints: Fingerprints,
): Promise<Set<string>> {
  const { userId } = scope;
  const keys = [...fingerprints].map(([id, fingerprint]) => ({ userId, id, fingerprint }));
  const ids = new Set<string>();
  for (const [{ id }, isSame] of await findStored(scope, keys)) {
    if (!isSame) throw idTaken(id);
    ids.add(id);
  }
  return ids;
}

/** Stores and bills the answers that are new: all of them or, if any is refused, none. It empties `entries`. */
export async function appendAnswers(
  scope: Scope,
  entries: Entry[],
  defaultPrice: number,
  solve: Solver,
): Promise<Snapshot> {
  const billing = await prepareBilling(scope, defaultPrice);
  const size = sum(entries.map(({ body }) => body?.length ?? 0));
  const hasWritten = size > 0 && size <= GUESSED_CHARACTERS;
  const guess = hasWritten ? guessState(scope, entries, solve) : undefined;
  const fingerprints = new Map(entries.map(({ id, fingerprint }) => [id, fingerprint]));
  const writes = [...appending(scope.guard, entries.splice(0), { ...billing, ...guess })].flat();
  try {
    // So much text is let go before the history is read, since the two may not fit in memory together.
    if (size > GUESSED_CHARACTERS) await scope.home.batch(writes.splice(0));
    return { ...(await readSnapshot(scope, "history", { writes, guess })), hasWritten };
  } catch (error) {
    // The batch says that an id is taken, but not which.
    if (error instanceof Problem && error.kind === "conflict")
      await findStoredIds(scope, fingerprints);
    throw error;
  }
}

const REQUIRE_ANSWER = refusing(
  "when not exists (select 1 from answers where model_uid = :uid and user_id = :user and id = :id) then 'absent'",
);

export function undoAnswer(scope: Scope, id: string): Promise<Snapshot> {
  const values = { ...scope.guard, id, ids: JSON.stringify([id]) };
  const writes = queries([GUARD_WRITE, REQUIRE_ANSWER, ...UNDO], values);
  return readSnapshot(scope, "history", { writes, meanings: { absent: () => noAnswer(id) } });
}
