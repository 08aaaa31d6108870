// What a key opens. An isolate remembers it, and guard.ts tells when that memory is out of date.
import { createCache } from "../cache.ts";
import { prepareModel, type StoredModel } from "../catalog/stored-model.ts";
import type { Cluster } from "../shards/cluster.ts";
import { confirmPlacement, type Placement, selectPlacement } from "../shards/placement.ts";
import { admit, type KeyOwner, selectKeyOwner } from "./keys.ts";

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
  const { queries, finish } = prepareModel(cluster, { uid: null, keyHash, modelId }, known);
  const [[owner], [placed], ...rows] = await cluster.connection.run(
    [],
    selectKeyOwner({ keyHash }),
    selectPlacement,
    ...queries,
  );
  const stored = await finish(...rows);
  if (!stored) auths.delete(keyOf(request));
  const auth = { project: admit(owner), placement: await confirmPlacement(cluster, placed) };
  if (!stored) return { ...auth, stored };
  auths.set(keyOf(request), { ...auth, uid: stored.uid, loadedAt }, BYTES_PER_AUTH);
  return { ...auth, stored: storedModels.set(stored.uid, stored, stored.bytes) };
}
