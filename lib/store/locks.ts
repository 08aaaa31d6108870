// Lets the requests of one isolate take turns. A lock lapses, since a cancelled request frees nothing.
import { LIMITS } from "../limits.ts";
import { Problem } from "../problem.ts";

/** A timer of its own, since a promise of another request may never settle. */
const POLL_MILLISECONDS = 10;

const locks = new Map<string, { owner: object; expiresAt: number }>();

/** Waits until no other owner has the lock, and then takes or renews it. */
export async function lock(
  name: string,
  owner: object,
  seconds: number,
  waitSeconds: number = LIMITS.waitSeconds,
): Promise<void> {
  const deadline = Date.now() + 1000 * waitSeconds;
  for (let held = locks.get(name); held && held.owner !== owner; held = locks.get(name)) {
    if (held.expiresAt <= Date.now()) break;
    if (Date.now() >= deadline)
      throw new Problem(
        "unavailable",
        "Other large requests are running. Send this again shortly.",
      );
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
  locks.set(name, { owner, expiresAt: Date.now() + 1000 * seconds });
}

export function unlock(name: string, owner: object): void {
  if (locks.get(name)?.owner === owner) locks.delete(name);
}
