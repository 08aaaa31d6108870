// Rate limits. Each isolate keeps an exact count, which costs nothing. A random share of requests
// also goes to Cloudflare's counter, which adds up the isolates of one location.
import { LRUCache } from "lru-cache";
import { LIMITS } from "../../lib/limits.ts";
import { Problem } from "../../lib/problem.ts";
import type { AppContext } from "./env.ts";
import { logFailure } from "./logs.ts";

/** A caller may spend this many seconds' worth at once. It is also the period in wrangler.toml. */
const BURST_SECONDS = 10;
/**
 * What a caller at its limit counts for in a period. The limit in wrangler.toml is 150, which is
 * five standard deviations above it.
 */
const SAMPLES_AT_LIMIT = 100;
const CALLERS = 10_000;

/** For each caller, when it will have paid off what it has spent. */
const debts = new LRUCache<string, number>({ max: CALLERS });

function spend(context: AppContext, caller: string, perSecond: number, who: string): void {
  const now = Date.now();
  const paidOffAt = Math.max(debts.get(caller) ?? 0, now) + 1000 / perSecond;
  const excess = paidOffAt - now - 1000 * BURST_SECONDS;
  if (excess > 0) {
    const retryAfter = Math.ceil(excess / 1000);
    const detail = `${who} may send ${perSecond} requests a second. Wait ${retryAfter} s, or send answers in arrays.`;
    throw new Problem("rate-limited", detail).with({ retryAfter });
  }
  debts.set(caller, paidOffAt);
  const limiter = context.env.RATE_LIMITER;
  const weight = SAMPLES_AT_LIMIT / (perSecond * BURST_SECONDS);
  if (!limiter || Math.random() >= weight) return;
  const counting = limiter.limit({ key: caller, delta: Math.ceil(weight) }).then(({ success }) => {
    if (!success) debts.set(caller, Date.now() + 2 * 1000 * BURST_SECONDS);
  });
  context.executionCtx.waitUntil(counting.catch(logFailure));
}

interface Limited {
  readonly id: string;
  readonly rateLimit: number;
}

export function limitKey(context: AppContext, { id, rateLimit }: Limited): void {
  spend(context, `${id}/keys/${rateLimit}`, rateLimit, "This project's keys");
}

/** By user, so that more tokens buy no more requests. */
export function limitToken(context: AppContext, userHash: string): void {
  spend(context, userHash, LIMITS.tokenRate, "One user's tokens");
}

/** Apart from the keys, so that devices cannot lock out the project's own server. */
export function limitDevices(context: AppContext, { id, rateLimit }: Limited): void {
  spend(context, `${id}/tokens/${rateLimit}`, rateLimit, "This project's tokens together");
}
