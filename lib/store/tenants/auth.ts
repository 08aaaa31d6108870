// What a key opens. An isolate remembers it, and guard.ts tells when that memory is out of date.
import { Problem } from "../../problem.ts";
import { createCache } from "../cache.ts";
import { readModel, type StoredModel } from "../catalog/stored-model.ts";
import type { Cluster } from "../shards/cluster.ts";
import { confirmPlacement, type Placement, SELECT_PLACEMENT } from "../shards/placement.ts";
import { PROJECT_COLUMNS, type Project } from "./projects.ts";

export interface KeyOwner extends Project {
  readonly revokedAt: number | null;
  readonly projectChanges: number;
}

export const SELECT_OWNER = `select ${PROJECT_COLUMNS}, revoked_at revokedAt,
    coalesce((select count from change_counts where project_id = id and model_uid = ''), 0) projectChanges
  from keys join projects on id = project_id where hash = :keyHash`;

/** The project that a key opens. */
export function admit(owner: KeyOwner | undefined): KeyOwner {
  if (owner?.revokedAt === null) return owner;
  const detail = owner
    ? "The key has been revoked, and its tokens with it. Use another of the project's keys."
    : "This is not the key of any project. POST /v1/projects, with the admin key, makes one.";
  throw new Problem("unauthorized", detail);
}

export interface AuthRequest {
  readonly cluster: Cluster;
  readonly keyHash: string;
  readonly modelId: string;
}

export interface Auth<Stored = StoredModel> {
  readonly project: KeyOwner;
  readonly placement: Placement;
  readonly stored: Stored;
}

/** A change that failed before it was published, and was not sent again, counts after this. */
const TRUSTED_MILLISECONDS = 60_000;
const BYTES_PER_AUTH = 1024;

/** By key and model id. */
const auths = createCache<Omit<Auth, "stored"> & { uid: string; loadedAt: number }>("auth");
/** By uid, so that a project's keys share one copy. */
const storedModels = createCache<StoredModel>("model");

function keyOf({ keyHash, modelId }: AuthRequest): string {
  return `${keyHash}/${modelId}`;
}

export function recallAuth(request: AuthRequest): Auth | undefined {
  const auth = auths.get(keyOf(request));
  if (!auth || Date.now() - auth.loadedAt > TRUSTED_MILLISECONDS) return undefined;
  const stored = storedModels.get(auth.uid);
  return stored && { ...auth, stored };
}

/** One round trip, unless the model has just changed. The project may have no such model. */
export async function loadAuth(request: AuthRequest): Promise<Auth<StoredModel | undefined>> {
  const { cluster, keyHash, modelId } = request;
  const loadedAt = Date.now();
  const known = storedModels.get(auths.get(keyOf(request))?.uid ?? "");
  const others = [SELECT_OWNER, SELECT_PLACEMENT];
  const [stored, [owner], [placed]] = await readModel<[KeyOwner, Placement]>(
    cluster,
    { keyHash, modelId },
    known,
    others,
  );
  if (!stored) auths.delete(keyOf(request));
  const auth = { project: admit(owner), placement: await confirmPlacement(cluster, placed) };
  if (!stored) return { ...auth, stored };
  auths.set(keyOf(request), { ...auth, uid: stored.uid, loadedAt }, BYTES_PER_AUTH);
  return { ...auth, stored: storedModels.set(stored.uid, stored, stored.bytes) };
}
