// One request's view of one user. The routes under a user are the hot ones, so they go by what the
// isolate remembers, and are tried afresh if that proves wrong.
import { Problem } from "../problem.ts";
import type { Connection } from "./connection.ts";
import { locate } from "./shards/placement.ts";
import { type Auth, type AuthRequest, loadAuth, recallAuth } from "./tenants/auth.ts";
import { type Guard, Outdated } from "./users/guard.ts";

/** What a device token is tied to, beside its key. */
export interface TokenClaims {
  readonly uid: string;
  readonly subject: string;
  readonly erasure: string | null;
}

/** Who is asking, and about whom. */
export interface Address extends AuthRequest {
  readonly claims?: TokenClaims;
}

export interface Scope extends Address, Auth {
  /** False where the auth came from memory or from a replica, and so may be out of date. */
  readonly isFresh: boolean;
  /** The database that holds the user. */
  readonly home: Connection;
  readonly former: Connection | undefined;
  readonly guard: Guard & { readonly uid: string; readonly user: string };
}

/** Only revoking keys, deleting models or moving buckets, several times in one request, outlasts these. */
const ATTEMPTS = 4;

function toScope(address: Address, auth: Auth, isFresh: boolean): Scope {
  const { cluster, keyHash, modelId, userId, claims } = address;
  const { project, projectChanges, placement, stored } = auth;
  if (claims && claims.uid !== stored.uid) {
    throw new Problem("unauthorized", "This token's model has been deleted. Get a new token.");
  }
  // A replica may not yet know of a move that the caller has seen the other side of.
  if (placement.from !== placement.to || cluster.hasSeenPast(placement.to)) cluster.catchUp();
  const { home, former, bucket, unlisted } = locate(cluster, placement, userId);
  const guard = {
    project: project.id,
    projectChanges,
    uid: stored.uid,
    // A catalog that is being uploaded changes all the time, and must not hold up its users.
    modelChanges: isFresh ? null : stored.stamp,
    user: userId,
    bucket,
    unlisted,
    subject: claims?.subject ?? null,
    erasure: claims?.erasure ?? null,
  };
  return {
    cluster,
    keyHash,
    modelId,
    userId,
    claims,
    project,
    projectChanges,
    placement,
    stored,
    isFresh,
    home,
    former,
    guard,
  };
}

/** Another user of the same model. */
export function scopeOf(scope: Scope, userId: string, claims?: TokenClaims): Scope {
  return toScope({ ...scope, userId, claims }, scope, scope.isFresh);
}

async function freshScope(address: Address): Promise<Scope> {
  address.cluster.catchUp();
  return toScope(address, await loadAuth(address), true);
}

/** A refusal may be due to what was remembered, such as a new item not found. */
function mayBeMistaken(error: unknown): boolean {
  return error instanceof Problem && error.kind !== "unavailable";
}

/** Costs no round trip on a warm isolate. */
export async function openScope(address: Address): Promise<Scope> {
  const known = recallAuth(address);
  if (!known && !address.cluster.mayLag) return freshScope(address);
  try {
    return toScope(address, known ?? (await loadAuth(address)), false);
  } catch (error) {
    if (!mayBeMistaken(error)) throw error;
    return freshScope(address);
  }
}

/** `run` must be safe to repeat. */
export async function withScope<T>(first: Scope, run: (scope: Scope) => Promise<T>): Promise<T> {
  for (let scope = first, attempt = 1; ; attempt++) {
    try {
      return await run(scope);
    } catch (error) {
      const isWorthRetrying = error instanceof Outdated || (!scope.isFresh && mayBeMistaken(error));
      if (!isWorthRetrying || attempt === ATTEMPTS) throw error;
      scope = await freshScope(scope);
    }
  }
}
