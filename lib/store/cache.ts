// An isolate's memory: what it remembers between requests, any of which may be dropped at any time,
// and what the requests in flight have claimed.
import { LRUCache } from "lru-cache";
import { LIMITS, MEGABYTE } from "../limits.ts";
import { sum } from "../math/vector.ts";
import { Problem } from "../problem.ts";

interface Kept {
  readonly value: object;
  readonly bytes: number;
}

/** Half of a Worker's memory, which the largest catalog nearly fills. */
const forModels = new LRUCache<string, Kept>({ maxSize: 64 * MEGABYTE });
/** Apart, so that a crowd of users cannot push out a catalog. Users come in short bursts. */
const forUsers = new LRUCache<string, Kept>({ maxSize: 16 * MEGABYTE, max: 1000 });

/** Less than this is not worth counting, so small requests never wait. */
const LIGHT_BYTES = MEGABYTE;
/**
 * For all claims but the largest, which can therefore always grow. It holds one whole body, so that
 * a slow upload keeps nobody waiting.
 */
const SHARED_BYTES = LIMITS.bodyBytes + MEGABYTE;
/** A cancelled request never releases its claim. This is a request's limit of CPU time. */
const LEASE_MILLISECONDS = 30_000;
/** A timer of its own, since a promise of another request may never settle. */
const POLL_MILLISECONDS = 20;
const RETRY_SECONDS = 2;

/** What memory is claimed for, and how a caller can need less of it. */
const MENDS = {
  body: "Send it in parts.",
  text: "Send it in parts.",
  answers: "Send fewer answers at a time.",
  candidates: "List fewer candidates, or leave them out to use the whole catalog.",
  reply: 'Set a lower "limit", or leave out "explain".',
  layouts: "Name fewer layouts, or make them smaller.",
  catalog: "Send less at a time.",
  population: "Send it with no body.",
};

type Purpose = keyof typeof MENDS;

const claims = new Set<Claim>();

function weigh(values: Iterable<Kept>): number {
  return sum(Array.from(new Set(values), ({ bytes }) => bytes));
}

/** One request's share of the memory. Every size is an estimate from counts: see footprint.ts. */
export class Claim {
  readonly #reserved = new Map<Purpose, number>();
  /** The large remembered values that the request is using. Forgetting them frees nothing yet. */
  readonly #held = new Map<string, Kept>();
  #expiresAt = 0;
  #hasStored = false;

  get #bytes(): number {
    return sum([...this.#reserved.values()]);
  }

  /**
   * Waits until there is room, and replaces what was reserved for this purpose. It reserves nothing
   * once `isNeedless`, as when another request has loaded the same thing.
   */
  async reserve(purpose: Purpose, bytes: number, isNeedless?: () => boolean): Promise<void> {
    const before = this.#reserved.get(purpose) ?? 0;
    const wanted = this.#bytes - before + bytes;
    if (bytes > before && wanted >= LIGHT_BYTES) {
      this.#refuseExcess(purpose, bytes, wanted + weigh(this.#held.values()));
      const deadline = Date.now() + 1000 * LIMITS.waitSeconds;
      while (!this.#admit(wanted)) {
        if (Date.now() >= deadline) {
          const detail =
            "Other large requests are using this server's memory. Send this again shortly.";
          throw new Problem("unavailable", detail).with({ retryAfter: RETRY_SECONDS });
        }
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
        if (isNeedless?.()) return;
      }
    }
    this.#reserved.set(purpose, bytes);
  }

  free(purpose: Purpose): void {
    this.#reserved.delete(purpose);
  }

  /** For work that neither waits nor lets another request run: forgets enough for it to fit. */
  makeRoom(bytes: number): void {
    if (bytes >= LIGHT_BYTES) this.#forgetFor(this.#bytes + bytes);
  }

  /** From here on the request is not refused for its size, since a refusal must store nothing. */
  noteStored(): void {
    this.#hasStored = true;
  }

  /** What the request holds under this key or, failing that, `found`, which it then holds. */
  hold(key: string, found: Kept | undefined): Kept | undefined {
    const kept = this.#held.get(key) ?? found;
    if (kept && kept.bytes >= LIGHT_BYTES) {
      this.#held.set(key, kept);
      this.#renew();
    }
    return kept;
  }

  letGo(key: string): void {
    this.#held.delete(key);
  }

  release(): void {
    this.#reserved.clear();
    this.#held.clear();
    claims.delete(this);
  }

  #renew(): void {
    this.#expiresAt = Date.now() + LEASE_MILLISECONDS;
    claims.add(this);
  }

  #refuseExcess(purpose: Purpose, bytes: number, needed: number): void {
    if (needed <= LIMITS.requestMemory || this.#hasStored) return;
    const parts = new Map(this.#reserved).set(purpose, purpose === "catalog" ? 0 : bytes);
    const [[largest]] = [...parts].sort((left, right) => right[1] - left[1]);
    const detail = `This request needs at least ${Math.ceil(needed / MEGABYTE)} MiB of memory, with any catalog and layouts that it uses, and the limit is ${LIMITS.requestMemory / MEGABYTE} MiB. ${MENDS[largest]}`;
    throw new Problem("too-large", detail);
  }

  #others(): Claim[] {
    const now = Date.now();
    for (const claim of claims) if (claim.#expiresAt <= now) claims.delete(claim);
    return [...claims].filter((claim) => claim !== this);
  }

  #admit(wanted: number): boolean {
    const others = this.#others();
    const sizes = [wanted, ...others.map((claim) => claim.#bytes)];
    if (sum(sizes) - Math.max(...sizes) > SHARED_BYTES) return false;
    // Before the wait for those who hold it, or else new requests would keep taking it up.
    this.#forgetFor(wanted);
    const held = weigh([this, ...others].flatMap((claim) => [...claim.#held.values()]));
    const isOwn = held === weigh(this.#held.values());
    if (!isOwn && wanted + held > LIMITS.requestMemory) return false;
    this.#renew();
    return true;
  }

  #forgetFor(wanted: number): void {
    const room = LIMITS.requestMemory - wanted - sum(this.#others().map((claim) => claim.#bytes));
    // A user is read again in passing, and a catalog in many round trips.
    for (const cache of [forUsers, forModels]) {
      for (const key of cache.rkeys()) {
        if (forModels.calculatedSize + forUsers.calculatedSize <= room) return;
        if (!this.#held.has(key)) cache.delete(key);
      }
    }
  }
}

/** Given a claim, a large value counts as in use, and stays at hand, until the claim is released. */
export interface Cache<Value> {
  get(key: string, claim?: Claim): Value | undefined;
  set(key: string, value: Value, bytes: number, claim?: Claim): Value;
  release(key: string, claim: Claim): void;
  delete(key: string): void;
}

/** One kind of value, in memory that it shares with the others. */
export function createCache<Value extends object>(
  name: string,
  owner: "model" | "user",
): Cache<Value> {
  const cache = owner === "model" ? forModels : forUsers;
  return {
    get: (key, claim) => {
      const found = cache.get(`${name}/${key}`);
      return (claim ? claim.hold(`${name}/${key}`, found) : found)?.value as Value | undefined;
    },
    set: (key, value, bytes, claim) => {
      const kept = { value, bytes: Math.max(1, Math.ceil(bytes)) };
      cache.set(`${name}/${key}`, kept, { size: kept.bytes });
      claim?.hold(`${name}/${key}`, kept);
      return value;
    },
    release: (key, claim) => claim.letGo(`${name}/${key}`),
    delete: (key) => void cache.delete(`${name}/${key}`),
  };
}

/** Leaves the isolate as if it had just started. */
export function forgetAll(): void {
  forModels.clear();
  forUsers.clear();
}
