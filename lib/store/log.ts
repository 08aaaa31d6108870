// The writes to a user's log of answers. Each is one round trip, and gives the user as it left them.
import { and, eq, exists, isNotNull, type SQL, sql } from "drizzle-orm";
import { LIMITS } from "../limits.ts";
import type { Answer } from "../model/answers.ts";
import { Problem, quote } from "../problem.ts";
import { jsonTables, randomTag, type Statement, transact } from "./database.ts";
import { answers, models, users } from "./schema.ts";
import { isCurrent, type Scope } from "./scope.ts";
import { isUser, isUsersAnswer, type Snapshot, snapshotReads, toSnapshot } from "./snapshot.ts";

/** The fingerprint of each answer in a request, by its id. */
export type Fingerprints = ReadonlyMap<string, string>;

function mayWrite(scope: Scope): SQL {
  return exists(scope.db.select({ uid: models.uid }).from(models).where(isCurrent(scope)));
}

/** The stored answers under the ids of a request, and whether each is the same answer. */
function sentBefore(scope: Scope, fingerprints: Fingerprints): SQL {
  return sql`(select ${answers.id} id, ${answers.fingerprint} = sent.value ->> 1 same
    from json_each(${JSON.stringify([...fingerprints])}) sent
    cross join ${answers} on ${isUsersAnswer(scope)} and ${answers.id} = sent.value ->> 0)`;
}

function appendChunk(scope: Scope, chunk: SQL, clashes: SQL): Statement[] {
  const { db, stored, userId } = scope;
  const version = sql`coalesce((select version from ${users} where ${isUser(scope)}), 0)`;
  const insert = db.insert(answers).select(
    sql`select ${stored.uid}, ${userId}, ${version} + row_number() over (order by sent.key),
        sent.value ->> 0, sent.value ->> 1, ${Date.now()}, sent.value ->> 2
      from ${chunk} sent
      where ${mayWrite(scope)} and not exists (select 1 from ${clashes})
        and not exists (select 1 from ${answers} where ${isUsersAnswer(scope)} and ${answers.id} = sent.value ->> 0)`,
  );
  const count = db
    .insert(users)
    .select(
      sql`select ${stored.uid}, ${userId}, ${randomTag()}, max(version), count(*),
        (select prior_id from ${models} where ${eq(models.uid, stored.uid)}), null, null
        from ${answers} where ${isUsersAnswer(scope)} and version > ${version} having count(*) > 0`,
    )
    .onConflictDoUpdate({
      target: [users.modelUid, users.id],
      set: {
        version: sql`excluded.version`,
        answerCount: sql`answer_count + excluded.answer_count`,
      },
    });
  return [insert, count];
}

function toRows(sent: readonly Answer[], fingerprints: Fingerprints): unknown[][] {
  let size = 0;
  return sent.map((answer) => {
    const body = JSON.stringify(answer);
    size += body.length;
    if (size > LIMITS.historyBytes) {
      const detail = `With their items' values, these answers pass ${LIMITS.historyBytes} bytes. Send fewer at a time.`;
      throw new Problem("too-large", detail);
    }
    return [answer.id, fingerprints.get(answer.id), body];
  });
}

/** Stores the answers that are new: all of them or, if an id is taken by another answer, none. */
export async function appendAnswers(
  scope: Scope,
  sent: readonly Answer[],
  fingerprints: Fingerprints,
): Promise<Snapshot> {
  const { db } = scope;
  const clashes = sql`(select id from ${sentBefore(scope, fingerprints)} where not same)`;
  const [[clash], head, log] = await transact(
    db,
    jsonTables(toRows(sent, fingerprints)).flatMap((chunk) => appendChunk(scope, chunk, clashes)),
    [db.select({ id: sql<string>`id` }).from(clashes).limit(1), ...snapshotReads(scope, "always")],
  );
  const snapshot = toSnapshot(scope, head, log);
  if (clash) throw idTaken(clash.id);
  return snapshot;
}

export function idTaken(id: string): Problem {
  const detail = `${quote(id)} belongs to a different answer; give each answer its own id`;
  return new Problem("conflict", detail, ["id"]);
}

/** Which of a request's ids the log has seen, undone answers included. */
export async function findStoredIds(
  scope: Scope,
  fingerprints: Fingerprints,
): Promise<Set<string>> {
  const rows = await scope.db.select({ id: sql<string>`id` }).from(sentBefore(scope, fingerprints));
  return new Set(rows.map(({ id }) => id));
}

export function noAnswer(id: string): Problem {
  return new Problem("not-found", `This user has no answer ${quote(id)}.`);
}

/** Undoing an answer again changes nothing. */
export async function undoAnswer(scope: Scope, id: string): Promise<Snapshot> {
  const { db } = scope;
  const isAnswer = and(isUsersAnswer(scope), eq(answers.id, id));
  const stands = and(isAnswer, isNotNull(answers.body), mayWrite(scope));
  const [found, head, log] = await transact(
    db,
    [
      db
        .update(users)
        .set({ version: sql`version + 1`, answerCount: sql`answer_count - 1` })
        .where(
          and(isUser(scope), exists(db.select({ id: answers.id }).from(answers).where(stands))),
        ),
      db.update(answers).set({ body: null }).where(stands),
    ],
    [
      db.select({ id: answers.id }).from(answers).where(isAnswer),
      ...snapshotReads(scope, "always"),
    ],
  );
  const snapshot = toSnapshot(scope, head, log);
  if (found.length === 0) throw noAnswer(id);
  return snapshot;
}
