// What an isolate remembers between requests. Any of it may be dropped at any time.
import { LRUCache } from "lru-cache";

const MEGABYTE = 1024 * 1024;

/** Half of a Worker's memory, which the largest catalog nearly fills. */
const forModels = new LRUCache<string, object>({ maxSize: 64 * MEGABYTE });
/** Apart, so that a crowd of users cannot push out a catalog. Users come in short bursts. */
const forUsers = new LRUCache<string, object>({ maxSize: 16 * MEGABYTE, max: 1000 });

export interface Shelf<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value, bytes: number): Value;
  delete(key: string): void;
}

/** One kind of value, in memory that it shares with the others. */
export function createShelf<Value extends object>(
  name: string,
  owner: "model" | "user",
): Shelf<Value> {
  const cache = owner === "model" ? forModels : forUsers;
  return {
    get: (key) => cache.get(`${name}/${key}`) as Value | undefined,
    set: (key, value, bytes) => {
      cache.set(`${name}/${key}`, value, { size: Math.max(1, Math.ceil(bytes)) });
      return value;
    },
    delete: (key) => void cache.delete(`${name}/${key}`),
  };
}

/** Leaves the isolate as if it had just started. */
export function forgetAll(): void {
  forModels.clear();
  forUsers.clear();
}
