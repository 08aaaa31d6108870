// What an isolate remembers between requests. Any of it may be dropped at any time.
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "../limits.ts";

/** Of a Worker's 128 MB. The largest catalog fills it. */
const CACHE_BYTES = 64 * MEGABYTE;

const entries = new LRUCache<string, object>({ maxSize: CACHE_BYTES });

export interface Cache<Value> {
  get(key: string): Value | undefined;
  /** `bytes` need only be rough. */
  set(key: string, value: Value, bytes: number): Value;
  delete(key: string): void;
}

/** One kind of value, in memory that it shares with the others. */
export function createCache<Value extends object>(name: string): Cache<Value> {
  return {
    get: (key) => entries.get(`${name}/${key}`) as Value | undefined,
    set: (key, value, bytes) => {
      // The largest catalog leaves room for its own model and users, which would otherwise evict it.
      const size = Math.min(Math.ceil(bytes) || 1, 0.75 * CACHE_BYTES);
      entries.set(`${name}/${key}`, value, { size });
      return value;
    },
    delete: (key) => void entries.delete(`${name}/${key}`),
  };
}

/** Before a large step: forgets the oldest entries, until the step fits in the cache's memory or `kept` are left. */
export function makeRoom(bytes: number, kept = 0): void {
  while (entries.size > kept && entries.calculatedSize + bytes > CACHE_BYTES) entries.pop();
}

/** How full it is, from 0 to 1. */
export function cacheShare(): number {
  return entries.calculatedSize / CACHE_BYTES;
}

/** Leaves the isolate as if it had just started. */
export function forgetAll(): void {
  entries.clear();
}
