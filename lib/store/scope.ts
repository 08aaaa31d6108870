// One request's view of one model, or of one of its users. The routes under a user are the hot ones,
// so they go by what the isolate remembers, and are tried afresh if that proves wrong.
import { Problem } from "../problem.ts";
import { noModel } from "./catalog/models.ts";
import type { StoredModel } from "./catalog/stored-model.ts";
import type { Guard } from "./guard.ts";
import { Outdated } from "./refusals.ts";
import { locate, type Shard } from "./shards/placement.ts";
import { hash } from "./tags.ts";
import { type Auth, type AuthRequest, loadAuth, recallAuth } from "./tenants/auth.ts";

export interface ModelScope<Stored = StoredModel> extends AuthRequest, Auth<Stored> {
  /** False where it came from memory or from a replica, until a primary has checked it. */
  isFresh: boolean;
}

/** What a device token holds to, beside its key. */
export interface TokenClaims {
  readonly uid: string;
  readonly userHash: string;
  readonly erasure: string | null;
}

/** Whom a request is about, and how it shows that they have not been erased since. */
interface UserRequest {
  readonly userId: string;
  readonly claims?: TokenClaims | undefined;
  readonly queuedAt?: number | undefined;
}

export interface Scope extends ModelScope, UserRequest, Shard {
  readonly guard: Guard;
}

/** Of a user's request, and of one to a model, whose writers may each lose to the others for a while. */
const ATTEMPTS = { user: 4, model: 25 };

export function hashUser(uid: string, userId: string): string {
  return hash(`${uid}/${userId}`);
}

export function scopeOf(model: ModelScope, { userId, claims, queuedAt }: UserRequest): Scope {
  const { cluster, project, placement, stored } = model;
  if (claims && claims.uid !== stored.uid)
    throw new Problem("unauthorized", "This token's model has been deleted. Get a new token.");
  const shard = locate(cluster, placement, userId);
  const guard = {
    ...shard.params,
    project: project.id,
    projectChanges: project.projectChanges,
    uid: stored.uid,
    // A catalog that is being uploaded changes all the time, and must not hold up its users.
    modelChanges: model.isFresh ? undefined : stored.changes,
    user: userId,
    userHash:
      claims?.userHash ?? (queuedAt === undefined ? undefined : hashUser(stored.uid, userId)),
    erasure: claims && (claims.erasure ?? ""),
    queuedAt,
  };
  return { ...model, ...shard, userId, claims, queuedAt, guard };
}

/** From the primary. The project may have no such model. */
export async function findModel(
  request: AuthRequest,
): Promise<ModelScope<StoredModel | undefined>> {
  request.cluster.catchUp();
  return { ...request, ...(await loadAuth(request)), isFresh: true };
}

export function requireModel({ stored, ...rest }: ModelScope<StoredModel | undefined>): ModelScope {
  if (!stored) throw noModel(rest.modelId);
  return { ...rest, stored };
}

/** After a change to the model, this also brings its scales and the isolate's memory up to date. */
export async function openModel(request: AuthRequest): Promise<ModelScope> {
  return requireModel(await findModel(request));
}

/** A refusal may be due to what was remembered, such as a new item not found. */
function mayBeMistaken(error: unknown): boolean {
  return (
    error instanceof Problem &&
    !["unavailable", "out-of-space", "rate-limited"].includes(error.kind)
  );
}

/** Costs no round trip on a warm isolate. */
export async function openScope(request: AuthRequest, user: UserRequest): Promise<Scope> {
  try {
    const known = recallAuth(request) ?? (request.cluster.mayLag && (await loadAuth(request)));
    if (known) return scopeOf(requireModel({ ...request, ...known, isFresh: false }), user);
  } catch (error) {
    if (!mayBeMistaken(error)) throw error;
  }
  return scopeOf(await openModel(request), user);
}

/** Runs again on a fresh scope if the first proves out of date, so `run` must be safe to repeat. */
export async function withScope<S extends ModelScope | Scope, T>(
  first: S,
  run: (scope: S) => Promise<T>,
): Promise<T> {
  const isUser = "userId" in first;
  for (let scope = first, attempt = 1; ; attempt++) {
    try {
      return await run(scope);
    } catch (error) {
      const isWorthRetrying = error instanceof Outdated || (!scope.isFresh && mayBeMistaken(error));
      if (!isWorthRetrying || attempt === ATTEMPTS[isUser ? "user" : "model"]) throw error;
      const fresh = await openModel(scope);
      scope = (isUser ? scopeOf(fresh, first) : fresh) as S;
    }
  }
}
