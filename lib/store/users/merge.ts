// Merging one user into another, who may be in another database. The source is copied, and erased
// only if it has not changed since, so a merge can fail at any point, or meet another, and lose nothing.
import { LIMITS } from "../../limits.ts";
import { Problem } from "../../problem.ts";
import {
  explainRefusal,
  guardWrite,
  IS_USER,
  Outdated,
  readGuarded,
  refused,
  refusing,
} from "../guard.ts";
import { type Scope, scopeOf } from "../scope.ts";
import { statement } from "../statement.ts";
import { appending, type Entry, findStored, undoing } from "./entries.ts";
import { eraseUser, readClaims } from "./erasures.ts";
import { listEntries, readUser } from "./users.ts";

/** Hexadecimal digits of its fingerprint that tell a merged answer from another of the same id. */
const MARK_LENGTH = 12;

interface Source {
  readonly epoch: string;
  readonly version: number;
  readonly entries: number;
  readonly bytes: number;
}

const selectSource = statement<Scope["guard"], Source>(
  `select epoch, version, entries, bytes from users,
     (select count(*) entries, total(octet_length(body)) bytes from answers where model_uid = :uid and user_id = :user)
   where ${IS_USER}`,
);

/** If two users are merged into each other at once, this keeps at least one of them from being erased. */
const renewEpoch = statement<Scope["guard"]>(
  `update users set epoch = hex(randomblob(12)) where ${IS_USER}`,
);

const requireUnchanged = statement<Scope["guard"] & Pick<Source, "epoch" | "version">>(
  refusing(
    `when exists (select 1 from users where ${IS_USER} and (epoch, version) != (:epoch, :version)) then 'outdated'`,
  ),
);

/** The ids that an answer may be under: its own, and that with its mark taken off or put on. */
function namesOf({ id, fingerprint }: Entry): [own: string, other: string, marked: string] {
  const mark = `~${fingerprint.slice(0, MARK_LENGTH)}`;
  if (id.endsWith(mark)) return [id, id.slice(0, -mark.length), id];
  const marked = id.slice(0, LIMITS.idLength - mark.length).replace(/\p{Cs}$/u, "") + mark;
  return [id, marked, marked];
}

/** Each entry under the id that the target has it by or, if it is new there, under one that is free. */
async function placeEntries(
  { home, stored, userId }: Scope,
  page: readonly Entry[],
): Promise<Entry[]> {
  const keys = page.map((entry) =>
    namesOf(entry).map((id) => ({ userId, id, fingerprint: entry.fingerprint })),
  );
  const found = await findStored(
    home,
    stored.uid,
    keys.flatMap((each) => each.slice(0, 2)),
  );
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
  await home
    .batch([
      guardWrite(guard),
      ...[...appending(guard, entries)].flat(),
      ...undoing(guard, undone),
      renewEpoch(guard),
    ])
    .catch(explainRefusal)
    .catch((error) => {
      // What was copied went with the target, so the merge starts again.
      throw error instanceof Problem && error.facts.erased ? new Outdated() : error;
    });
}

/** The source's answers follow the target's own. */
export async function mergeUser(from: Scope, into: Scope): Promise<void> {
  const [source] = await readGuarded(from, selectSource(from.guard));
  if (source) {
    if (source.entries > LIMITS.mergedAnswers || source.bytes > LIMITS.mergedBytes) {
      const detail = `has over ${LIMITS.mergedAnswers} answers or ${LIMITS.mergedBytes} bytes of them; merge the other way`;
      throw new Problem("too-large", detail, ["from"]);
    }
    if ((await readUser(into)).version >= LIMITS.userVersions) throw refused("full");
    const target = scopeOf(into, { userId: into.userId, claims: await readClaims(into) });
    for (let cursor: string | null = "0"; cursor !== null; ) {
      const page = await listEntries(from, { limit: LIMITS.page, cursor: Number(cursor) }, "all");
      await copyEntries(target, page.rows);
      cursor = page.next;
    }
  }
  const seen = source ?? { epoch: "", version: 0 };
  await eraseUser(from, [from.stored.uid], [requireUnchanged({ ...from.guard, ...seen })]);
}
