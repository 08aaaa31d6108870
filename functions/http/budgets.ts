// A budget is spent by requests and paid off by time. Each isolate keeps an exact count of its own.
import { LRUCache } from "lru-cache";
import { Problem } from "../../lib/problem.ts";

/** A caller may spend this many seconds' worth at once. It is also the period in wrangler.toml. */
export const BURST_SECONDS = 10;
const BUDGETS = 20_000;

export interface Budget {
  readonly key: string;
  readonly perSecond: number;
  /** Starts the message of a refusal. */
  readonly rule: string;
  readonly burstSeconds?: number;
}

/** For each budget, when what it has spent will be paid off. */
export const debts = new LRUCache<string, number>({ max: BUDGETS });

/** In milliseconds. */
export function owed(key: string): number {
  return Math.max(0, (debts.get(key) ?? 0) - Date.now());
}

export function spend({ key, perSecond }: Budget, units: number): void {
  debts.set(key, Date.now() + owed(key) + (1000 * units) / perSecond);
}

export function requireRoom({ key, perSecond, rule, burstSeconds = BURST_SECONDS }: Budget): void {
  const retryAfter = Math.ceil((owed(key) + 1000 / perSecond) / 1000 - burstSeconds);
  if (retryAfter <= 0) return;
  const detail = `${rule}. Wait ${retryAfter} s, or send answers in arrays.`;
  throw new Problem("rate-limited", detail).with({ retryAfter });
}
