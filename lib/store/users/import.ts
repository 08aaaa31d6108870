// Many users' answers at once. They go in several batches, so all that could refuse them is checked
// first. An import that fails for another reason is finished by sending it again.

import { Buffer } from "node:buffer";
import { stringify } from "safe-stable-stringify";
import { fingerprintOf } from "../../answers/identify.ts";
import type { Answer } from "../../answers/index.ts";
import { LIMITS } from "../../limits.ts";
import { Problem, quote } from "../../problem.ts";
import { explainRefusal } from "../guard.ts";
import { type ModelScope, type Scope, scopeOf } from "../scope.ts";
import { jsonChunks, statement } from "../statement.ts";
import { hash } from "../tags.ts";
import { prepareBilling, requireAllowance } from "../tenants/usage.ts";
import { appending, type Entry, type EntryKey, findStored } from "./entries.ts";

type Keyed<Input> = EntryKey & { readonly input: Input };

/** A body is made only when its batch is next, since it may hold many items' values. */
function* toEntries<Input>(
  keys: Keyed<Input>[],
  resolve: (input: Input) => Answer,
): Generator<Entry> {
  const createdAt = Date.now();
  for (const key of keys) yield { ...key, createdAt, body: JSON.stringify(resolve(key.input)) };
}

const selectFull = statement<{ uid: string; counts: string }, { id: string }>(
  `select users.id from json_each(:counts) cross join users
   where model_uid = :uid and users.id = value ->> 0 and version + (value ->> 1) > ${LIMITS.userVersions} limit 1`,
);

async function requireRoom({ home, stored }: Scope, keys: readonly EntryKey[]): Promise<void> {
  const byUser = Map.groupBy(keys, ({ userId }) => userId);
  for (const { json } of jsonChunks(Array.from(byUser, ([user, own]) => [user, own.length]))) {
    const [[full]] = await home.run([], selectFull({ uid: stored.uid, counts: json }));
    if (!full) continue;
    const detail = `Respondent ${quote(full.id)} would pass ${LIMITS.userVersions} answers and undos. Nothing was stored; set "userPrefix", or erase that user.`;
    throw new Problem("too-large", detail);
  }
}

const selectBodies = statement<{ uid: string; keys: string }, { body: string | null }>(
  `select (select body from answers where model_uid = :uid and user_id = sent.value ->> 0
     and answers.id = sent.value ->> 1 and octet_length(body) <= 2 * (sent.value ->> 2)) body
   from json_each(:keys) sent order by sent.key`,
);

/** Of answers that were once sent in another form, as exported ones were: the first that also says something else. */
async function findClash<Input>(
  { home, stored }: Scope,
  keys: readonly Keyed<Input>[],
  resolve: (input: Input) => Answer,
): Promise<EntryKey | undefined> {
  const bodyOf = ({ input }: Keyed<Input>): string => stringify(resolve(input));
  for (const { rows } of jsonChunks(keys, bodyOf)) {
    const sized = rows.map((key) => [key.userId, key.id, Buffer.byteLength(bodyOf(key))]);
    const [found] = await home.run(
      [],
      selectBodies({ uid: stored.uid, keys: JSON.stringify(sized) }),
    );
    const clash = rows.find(
      (key, at) => stringify(JSON.parse(found[at].body ?? "null")) !== bodyOf(key),
    );
    if (clash) return clash;
  }
}

/** `onChecked` is told how many answers are new, before any is stored. */
export async function importAnswers<Input extends { id: string }>(
  scope: ModelScope,
  users: readonly { user: string; answers: readonly Input[] }[],
  resolve: (input: Input) => Answer,
  defaultPrice: number,
  onChecked: (created: number) => Promise<void>,
): Promise<void> {
  const parts: [Scope, Keyed<Input>[]][] = [];
  for (const [home, own] of Map.groupBy(
    users,
    ({ user }) => scopeOf(scope, { userId: user }).home,
  )) {
    const keys = own.flatMap(({ user: userId, answers }) =>
      answers.map((input) => ({
        userId,
        id: input.id,
        fingerprint: fingerprintOf(input, hash),
        input,
      })),
    );
    const stored = await findStored(home, scope.stored.uid, keys);
    const part = scopeOf(scope, { userId: own[0].user });
    const unlike = keys.filter((key) => stored.get(key) === false);
    const clash = await findClash(part, unlike, resolve);
    if (clash) {
      const { userId, id } = clash;
      const detail = `Respondent ${quote(userId)} already has a different answer ${quote(id)}. Nothing was stored; give this study another name, or erase that user.`;
      throw new Problem("conflict", detail);
    }
    parts.push([part, keys.filter((key) => !stored.has(key))]);
  }
  const created = parts.reduce((total, [, keys]) => total + keys.length, 0);
  await requireAllowance(scope.cluster, scope.project, created);
  for (const [part, keys] of parts) await requireRoom(part, keys);
  await onChecked(created);
  for (const [part, keys] of parts) {
    const billing = await prepareBilling(part, defaultPrice);
    for (const batch of appending(part.guard, toEntries(keys, resolve), billing))
      await part.home.batch(batch).catch(explainRefusal);
  }
}
