// Many users' answers at once. They go in several batches, so all that could refuse them is checked
// first. An import that fails for another reason is finished by sending it again.

import { Buffer } from "node:buffer";
import { stringify } from "safe-stable-stringify";
import { fingerprintOf } from "../../answers/identify.ts";
import type { Answer } from "../../answers/index.ts";
import { LIMITS } from "../../limits.ts";
import { Problem, quote } from "../../problem.ts";
import { jsonChunks } from "../query.ts";
import { type ModelScope, type Scope, scopeOf } from "../scope.ts";
import { hash } from "../tags.ts";
import { prepareBilling, requireAllowance } from "../tenants/usage.ts";
import { appending, type Entry, type EntryKey, findStored } from "./entries.ts";

type Keyed<Input> = EntryKey & { readonly input: Input };

const SELECT_FULL = `select users.id from json_each(:counts) cross join users
  where model_uid = :uid and users.id = value ->> 0 and version + (value ->> 1) > ${LIMITS.userVersions} limit 1`;

async function requireRoom({ home, stored }: Scope, keys: readonly EntryKey[]): Promise<void> {
  const byUser = Map.groupBy(keys, ({ userId }) => userId);
  for (const { json } of jsonChunks(Array.from(byUser, ([user, own]) => [user, own.length]))) {
    const [full] = await home.run<{ id: string }>(SELECT_FULL, { uid: stored.uid, counts: json });
    if (!full) continue;
    const detail = `Respondent ${quote(full.id)} would pass ${LIMITS.userVersions} answers and undos. Nothing was stored; set "userPrefix", or erase that user.`;
    throw new Problem("too-large", detail);
  }
}

const SELECT_BODIES = `select (select body from answers where model_uid = :uid and user_id = sent.value ->> 0
    and answers.id = sent.value ->> 1 and octet_length(body) <= 2 * (sent.value ->> 2)) body
  from json_each(:keys) sent order by sent.key`;

/** Answers that were once sent in another form, as exported ones were, must still say the same. */
async function requireSame({ home, stored }: Scope, entries: Iterable<Entry>): Promise<void> {
  const plain = (body: string | null) => stringify(JSON.parse(body ?? "null"));
  for (const { rows } of jsonChunks(entries, ({ body }) => String(body))) {
    const sized = rows.map(({ userId, id, body }) => [userId, id, Buffer.byteLength(String(body))]);
    const found = await home.run<Entry>(SELECT_BODIES, {
      uid: stored.uid,
      keys: JSON.stringify(sized),
    });
    const clash = rows.find(({ body }, at) => plain(found[at].body) !== plain(body));
    if (!clash) continue;
    const detail = `Respondent ${quote(clash.userId)} already has a different answer ${quote(clash.id)}. Nothing was stored; give this study another name, or erase that user.`;
    throw new Problem("conflict", detail);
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
  const createdAt = Date.now();
  // A body is made only when its batch is next, since it may hold many items' values.
  function* toEntries(keys: Keyed<Input>[]): Generator<Entry> {
    for (const key of keys) yield { ...key, createdAt, body: JSON.stringify(resolve(key.input)) };
  }
  const parts: [Scope, Keyed<Input>[]][] = [];
  const byHome = Map.groupBy(users, ({ user }) => scopeOf(scope, { userId: user }).home);
  for (const own of byHome.values()) {
    const part = scopeOf(scope, { userId: own[0].user });
    const keys = own.flatMap(({ user: userId, answers }) =>
      answers.map((input) => ({
        userId,
        id: input.id,
        fingerprint: fingerprintOf(input, hash),
        input,
      })),
    );
    const stored = await findStored(part, keys);
    await requireSame(part, toEntries(keys.filter((key) => stored.get(key) === false)));
    parts.push([part, keys.filter((key) => !stored.has(key))]);
  }
  const created = parts.reduce((total, [, keys]) => total + keys.length, 0);
  await requireAllowance(scope.cluster, scope.project, created);
  for (const [part, keys] of parts) await requireRoom(part, keys);
  await onChecked(created);
  for (const [part, keys] of parts) {
    const billing = await prepareBilling(part, defaultPrice);
    for (const batch of appending(part.guard, toEntries(keys), billing))
      await part.home.batch(batch);
  }
}
