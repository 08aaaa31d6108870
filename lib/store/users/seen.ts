// The items that a long log has answered about, which its history alone no longer tells.
import { LIMITS } from "../../limits.ts";
import { sum } from "../../math/vector.ts";
import type { Seen } from "../../stages/user.ts";
import { createCache } from "../cache.ts";
import type { Scope } from "../scope.ts";
import { statement } from "../statement.ts";
import type { Snapshot } from "./snapshot.ts";

/** What was read, and where the log then stood. */
interface Known {
  readonly seen: readonly Seen[];
  readonly epoch: string | null;
  readonly version: number;
  readonly answerCount: number;
  readonly lastAnswer: string | undefined;
}

const BYTES_PER_ITEM = 80;

export const seenItems = createCache<Known>("seen");

// `shownOptions` in SQL, so that no answer's values need be read out.
const selectSeen = statement<{ uid: string; user: string; version: number }, Seen>(
  `select shown.value ->> 'id' id, max(json_array_length(options) = 1) isCard from (
     select version, coalesce(body -> 'options', '[' || (body -> 'item') || ']',
       json_array(body -> 'before', body -> 'after')) options
     from answers where model_uid = :uid and user_id = :user and version <= :version),
   json_each(options) shown
   where shown.value ->> 'id' is not null
   group by 1 order by max(version) desc limit ${LIMITS.items}`,
);

/** Whether nothing has been undone since, and the history has every answer that came since. */
function reaches({ epoch, version, answerCount, history }: Snapshot, earlier: Known): boolean {
  const since = answerCount - earlier.answerCount;
  const hasOnlyGrown = epoch === earlier.epoch && since >= 0 && since === version - earlier.version;
  return hasOnlyGrown && history.at(-1 - since)?.id === earlier.lastAnswer;
}

/** Adds `older`, where the history has begun to forget. It costs a round trip once for each history's length. */
export async function withOlder(
  scope: Scope,
  read: Promise<Snapshot>,
  isNeeded = false,
): Promise<Snapshot> {
  const user = await read;
  const { epoch, version, answerCount, history } = user;
  if (!isNeeded || history.length >= answerCount) return user;
  const { uid } = scope.stored;
  const key = `${uid}/${user.id}`;
  const earlier = seenItems.get(key);
  if (earlier && reaches(user, earlier)) return { ...user, older: earlier.seen };
  const [seen] = await scope.home.run([], selectSeen({ uid, user: user.id, version }));
  const bytes = sum(seen.map(({ id }) => BYTES_PER_ITEM + id.length));
  seenItems.set(key, { seen, epoch, version, answerCount, lastAnswer: history.at(-1)?.id }, bytes);
  return { ...user, older: seen };
}
