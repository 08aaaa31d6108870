// Merging one user into another, who may be in another database. The source is copied, and erased
// only if it has not changed since, so a merge can fail at any point, or meet another, and lose nothing.
import { LIMITS } from "../limits.ts";
import { Problem } from "../problem.ts";
import { appending, type Entry, findStored, undoing } from "./entries.ts";
import { eraseUser } from "./erasures.ts";
import { explainRefusal, guardWrite, readGuarded, refusing } from "./guard.ts";
import type { Scope } from "./scope.ts";
import { statement } from "./statement.ts";
import { listEntries } from "./users.ts";

/** Hexadecimal digits of its fingerprint that tell a merged answer from another of the same id. */
const MARK_LENGTH = 12;

interface Source {
  readonly epoch: string;
  readonly version: number;
  readonly priorId: string | null;
  readonly entries: number;
  readonly bytes: number;
}

const IS_USER = "model_uid = :uid and id = :user";

const selectSource = statement<Scope["guard"], Source>(
  `select epoch, version, prior_id priorId, entries, bytes from users,
     (select count(*) entries, total(octet_length(body)) bytes from answers where model_uid = :uid and user_id = :user)
   where ${IS_USER}`,
);

/** If two users are merged into each other at once, this keeps at least one of them from being erased. */
const renewEpoch = statement<Scope["guard"]>(
  `update users set epoch = hex(randomblob(12)) where ${IS_USER}`,
);

const requireUnchanged = statement<Scope["guard"] & Source>(
  refusing(
    `when exists (select 1 from users where ${IS_USER} and (epoch, version) != (:epoch, :version)) then 'outdated'`,
  ),
);

function withOwnId(entry: Entry): Entry {
  const kept = entry.id.slice(0, LIMITS.idLength - MARK_LENGTH - 1).replace(/\p{Cs}$/u, "");
  const id = `${kept}~${entry.fingerprint.slice(0, MARK_LENGTH)}`;
  return { ...entry, id, body: entry.body && JSON.stringify({ ...JSON.parse(entry.body), id }) };
}

/** Nothing is billed again. An answer that both users have counts once, and not at all if either undid it. */
async function copyEntries(target: Scope, source: Source, page: readonly Entry[]): Promise<void> {
  const { home, guard, stored, userId } = target;
  const moved = page.map((entry) => ({ ...entry, userId }));
  const found = await findStored(home, stored.uid, moved);
  const entries = moved.map((entry) => (found.get(entry) === false ? withOwnId(entry) : entry));
  const undone = entries.filter(({ body }) => body === null).map(({ id }) => id);
  await home
    .batch([
      guardWrite(guard),
      ...[...appending(guard, source.priorId, entries)].flat(),
      ...undoing(guard, undone),
      renewEpoch(guard),
    ])
    .catch(explainRefusal);
}

/** The source's answers follow the target's own. A target who is new takes the source's prior too. */
export async function mergeUser(from: Scope, target: Scope): Promise<void> {
  const [source] = await readGuarded(from, selectSource(from.guard));
  if (source) {
    if (source.entries > LIMITS.mergedAnswers || source.bytes > LIMITS.mergedBytes) {
      const detail = `has over ${LIMITS.mergedAnswers} answers or ${LIMITS.mergedBytes} bytes of them; merge the other way`;
      throw new Problem("too-large", detail, ["from"]);
    }
    for (let cursor: string | null = "0"; cursor !== null; ) {
      const page = await listEntries(from, { limit: LIMITS.page, cursor: Number(cursor) }, "all");
      await copyEntries(target, source, page.rows);
      cursor = page.next;
    }
  }
  const seen = source ?? { epoch: "", version: 0, priorId: null, entries: 0, bytes: 0 };
  await eraseUser(from, [from.stored.uid], [requireUnchanged({ ...from.guard, ...seen })]);
}
