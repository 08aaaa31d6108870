// Merging one user into another, who may be in another database. The source is copied, and erased
// only if it has not changed since, so a merge can fail at any point, or meet another, and lose nothing.
import { LIMITS } from "../../limits.ts";
import { Problem } from "../../problem.ts";
import { GUARD_WRITE, IS_USER, readGuarded } from "../guard.ts";
import { queries, query } from "../query.ts";
import { REFUSALS, refusing } from "../refusals.ts";
import { type Scope, scopeOf } from "../scope.ts";
import { appending, type Entry, findStored, UNDO } from "./entries.ts";
import { eraseUser, readClaims } from "./erasures.ts";
import { listEntries, readUser } from "./users.ts";

/** Hexadecimal digits of its fingerprint that tell a merged answer from another of the same id. */
const MARK_LENGTH = 12;

const SELECT_SOURCE = `select epoch, version, entries, bytes from users,
    (select count(*) entries, total(octet_length(body)) bytes from answers where model_uid = :uid and user_id = :user)
  where ${IS_USER}`;

/** If two users are merged into each other at once, this keeps at least one of them from being erased. */
const RENEW_EPOCH = `update users set epoch = hex(randomblob(12)) where ${IS_USER}`;

const REQUIRE_UNCHANGED = refusing(
  `when exists (select 1 from users where ${IS_USER} and (epoch, version) is not (:epoch, :version)) then 'outdated'`,
);

/** The ids that an answer may be under: its own, and that with its mark taken off or put on. */
function namesOf({ id, fingerprint }: Entry): [own: string, other: string, marked: string] {
  const mark = `~${fingerprint.slice(0, MARK_LENGTH)}`;
  if (id.endsWith(mark)) return [id, id.slice(0, -mark.length), id];
  const marked = id.slice(0, LIMITS.idLength - mark.length).replace(/\p{Cs}$/u, "") + mark;
  return [id, marked, marked];
}

/** Each entry under the id that the target has it by or, if it is new there, under one that is free. */
async function placeEntries(target: Scope, page: readonly Entry[]): Promise<Entry[]> {
  const { userId } = target;
  const keys = page.map((entry) =>
    namesOf(entry).map((id) => ({ userId, id, fingerprint: entry.fingerprint })),
  );
  const asked = keys.flatMap((each) => each.slice(0, 2));
  const found = await findStored(target, asked);
  const placed = page.map((entry, index): Entry => {
    const [own, other, marked] = keys[index];
    const { id } = [own, other].find((key) => found.get(key)) ?? (found.has(own) ? marked : own);
    const body =
      id === entry.id
        ? entry.body
        : entry.body && JSON.stringify({ ...JSON.parse(entry.body), id });
    return { ...entry, userId, id, body };
  });
  return [...new Map(placed.map((entry) => [entry.id, entry])).values()];
}

/** Nothing is billed again. An answer that both users have counts once, and not at all if either undid it. */
async function copyEntries(target: Scope, page: readonly Entry[]): Promise<void> {
  const { home, guard } = target;
  const entries = await placeEntries(target, page);
  const undone = entries.filter(({ body }) => body === null).map(({ id }) => id);
  const last = queries([GUARD_WRITE, ...UNDO, RENEW_EPOCH], {
    ...guard,
    ids: JSON.stringify(undone),
  });
  // What was copied to an erased target went with it, so the merge starts again.
  await home.batch([...appending(guard, entries), last].flat(), { erased: REFUSALS.outdated });
}

/** The source's answers follow the target's own. */
export async function mergeUser(from: Scope, into: Scope): Promise<void> {
  const [source] = await readGuarded<{ entries: number; bytes: number }>(from, SELECT_SOURCE);
  if (source) {
    if (source.entries > LIMITS.mergedAnswers || source.bytes > LIMITS.mergedBytes) {
      const detail = `has over ${LIMITS.mergedAnswers} answers or ${LIMITS.mergedBytes} bytes of them; merge the other way`;
      throw new Problem("too-large", detail, ["from"]);
    }
    if ((await readUser(into)).version >= LIMITS.userVersions) throw REFUSALS.full();
    const target = scopeOf(into, { userId: into.userId, claims: await readClaims(into) });
    for (let cursor: string | null = "0"; cursor !== null; ) {
      const page = await listEntries(from, { limit: LIMITS.page, cursor: Number(cursor) }, "all");
      await copyEntries(target, page.rows);
      cursor = page.next;
    }
  }
  await eraseUser(
    from,
    [from.stored.uid],
    [query(REQUIRE_UNCHANGED, { ...from.guard, ...source })],
  );
}
