// What a key opens. An isolate remembers it, and guard.ts tells when that memory is out of date.
import { and, eq, inArray, sql } from "drizzle-orm";
import { createCache } from "../cache.ts";
import { isModel } from "../catalog/models.ts";
import { prepareModel, type StoredModel } from "../catalog/stored-model.ts";
import { changeCounts, keys, models } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { confirmPlacement, type Placement, selectPlacement } from "../shards/placement.ts";
import { admit, selectKeyOwner } from "./keys.ts";
import type { Project } from "./projects.ts";

export interface AuthRequest {
  readonly cluster: Cluster;
  readonly keyHash: string;
  readonly modelId: string;
}

export interface Auth<Stored = StoredModel> {
  readonly project: Project;
  readonly placement: Placement;
  readonly projectChanges: number;
  readonly modelChanges: number;
  readonly stored: Stored;
}

type Remembered = Pick<Auth, "stored" | "modelChanges">;

/** A change that failed before it was published, and was not sent again, counts after this. */
const TRUSTED_MILLISECONDS = 60_000;
const BYTES_PER_AUTH = 1024;

/** By key and model id. */
const auths = createCache<Omit<Auth, keyof Remembered> & { uid: string; loadedAt: number }>("auth");
/** By uid, so that a project's keys share one copy. */
const storedModels = createCache<Remembered>("model");

function keyOf({ keyHash, modelId }: AuthRequest): string {
  return `${keyHash}/${modelId}`;
}

export function recallAuth(request: AuthRequest): Auth | undefined {
  const auth = auths.get(keyOf(request));
  if (!auth || Date.now() - auth.loadedAt > TRUSTED_MILLISECONDS) return undefined;
  const remembered = storedModels.get(auth.uid);
  return remembered && { ...auth, ...remembered };
}

/** One round trip, unless the model has just changed. The project may have no such model. */
export async function loadAuth(request: AuthRequest): Promise<Auth<StoredModel | undefined>> {
  const { cluster, keyHash, modelId } = request;
  const db = cluster.main;
  const loadedAt = Date.now();
  const projectId = sql`(select project_id from ${keys} where hash = ${keyHash} and revoked_at is null)`;
  const which = isModel(projectId, modelId);
  const owners = sql`(select '' union all select uid from ${models} where ${which})`;
  const known = storedModels.get(auths.get(keyOf(request))?.uid ?? "");
  const model = prepareModel(cluster, which, known?.stored);
  const [[owner], counts, [placed], ...results] = await db.batch([
    selectKeyOwner(db, keyHash),
    db
      .select()
      .from(changeCounts)
      .where(and(eq(changeCounts.projectId, projectId), inArray(changeCounts.modelUid, owners))),
    selectPlacement(db),
    ...model.queries,
  ]);
  const stored = await model.finish(results);
  if (!stored) auths.delete(keyOf(request));
  const countOf = (uid?: string): number => counts.find((row) => row.modelUid === uid)?.count ?? 0;
  const project = admit(owner);
  const auth = {
    project,
    projectChanges: countOf(""),
    placement: await confirmPlacement(cluster, placed),
  };
  const loaded = { stored, modelChanges: countOf(stored?.uid) };
  if (!stored) return { ...auth, ...loaded };
  auths.set(keyOf(request), { ...auth, uid: stored.uid, loadedAt }, BYTES_PER_AUTH);
  // A replica that lags must not put back a model that the isolate has seen change.
  const newer = storedModels.get(stored.uid);
  if (newer && newer.modelChanges > loaded.modelChanges && cluster.mayLag)
    return { ...auth, ...newer };
  return { ...auth, ...storedModels.set(stored.uid, { ...loaded, stored }, stored.bytes) };
}
