// Lets the requests of one isolate take turns. A lock lapses, since a cancelled request frees nothing.
import { LRUCache } from "lru-cache";
import { LIMITS } from "../limits.ts";
import { Problem } from "../problem.ts";

/** A timer of its own, since a promise of another request may never settle. Longer waits poll less often. */
const POLL_MILLISECONDS = { least: 10, most: 200 };
const MOST_LOCKS = 1000;

const locks = new LRUCache<string, { owner: object; expiresAt: number }>({ max: MOST_LOCKS });

/** Waits until no other owner has the lock, and then takes or renews it. */
export async function lock(
  name: string,
  owner: object,
  seconds: number,
  waitSeconds: number = LIMITS.waitSeconds,
): Promise<void> {
  const start = Date.now();
  for (let held = locks.get(name); held && held.owner !== owner; held = locks.get(name)) {
    if (held.expiresAt <= Date.now()) break;
    if (Date.now() >= start + 1000 * waitSeconds)
      throw new Problem(
        "unavailable",
        "Other large requests are running. Send this again shortly.",
      );
    const { least, most } = POLL_MILLISECONDS;
    const pause = least + Math.random() * Math.min(most, (Date.now() - start) / 2);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  locks.set(name, { owner, expiresAt: Date.now() + 1000 * seconds });
}

export function isLocked(name: string): boolean {
  return (locks.get(name)?.expiresAt ?? 0) > Date.now();
}

/** The next owner can have it after `seconds`. */
export function unlock(name: string, owner: object, seconds = 0): void {
  if (locks.get(name)?.owner !== owner) return;
  if (seconds > 0) locks.set(name, { owner: {}, expiresAt: Date.now() + 1000 * seconds });
  else locks.delete(name);
}
