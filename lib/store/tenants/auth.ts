// What a key opens. An isolate remembers it, and guard.ts tells when that memory is out of date.
import { and, eq, inArray, or, sql } from "drizzle-orm";
import { withPopulation } from "../../learn/population/population.ts";
import { LIMITS } from "../../limits.ts";
import { createModel, type Model } from "../../model/model.ts";
import { createCache } from "../cache.ts";
import { selectItems } from "../catalog/items.ts";
import { selectLayoutIds } from "../catalog/layouts.ts";
import { CATALOG_PAGE_BYTES, rememberItems } from "../catalog/load.ts";
import { modelBytes, noModel, type StoredModel } from "../catalog/models.ts";
import { rememberPrior } from "../catalog/populations.ts";
import { selectRanges, toObserved } from "../catalog/ranges.ts";
import { keys, models, priors, stamps, users } from "../schema.ts";
import type { Cluster } from "../shards/cluster.ts";
import { confirmPlacement, type Placement, selectPlacement } from "../shards/placement.ts";
import { admit, selectKeyOwner } from "./keys.ts";
import type { Project } from "./projects.ts";

export interface AuthRequest {
  readonly cluster: Cluster;
  readonly keyHash: string;
  readonly modelId: string;
  readonly userId: string;
}

interface Remembered extends StoredModel {
  readonly stamp: number;
  /** The model with its present population prior. */
  readonly newcomer: Model;
  /** The first few, which questions are about by default. */
  readonly layoutIds: readonly string[];
}

export interface Auth {
  readonly project: Project;
  readonly projectChanges: number;
  readonly placement: Placement;
  readonly stored: Remembered;
}

/** A change that failed before its stamp reached every database, and was not sent again, counts after this. */
const TRUSTED_MILLISECONDS = 60_000;
/** A catalog this small comes with its model, which saves a cold isolate a round trip. */
const SMALL_CATALOG = 1000;
const BYTES_PER_AUTH = 1024;

/** By key and model id. The model is kept apart, by uid, so that a project's keys share one copy. */
const auths = createCache<Omit<Auth, "stored"> & { uid: string; loadedAt: number }>(
  "auth",
  "model",
);
const remembered = createCache<Remembered>("model", "model");

function keyOf({ keyHash, modelId }: AuthRequest): string {
  return `${keyHash}/${modelId}`;
}

export function recallAuth(request: AuthRequest): Auth | undefined {
  const auth = auths.get(keyOf(request));
  if (!auth || Date.now() - auth.loadedAt > TRUSTED_MILLISECONDS) return undefined;
  const stored = remembered.get(auth.uid);
  return stored && { ...auth, stored };
}

function readAuth({ cluster, keyHash, modelId, userId }: AuthRequest, knownRevision: string) {
  const db = cluster.main;
  const project = sql`(select project_id from ${keys} where hash = ${keyHash} and revoked_at is null)`;
  const which = and(eq(models.projectId, project), eq(models.id, modelId));
  const uid = sql`(select uid from ${models} where ${which})`;
  const smallAndNew = sql`(select uid from ${models} where ${which}
    and item_count <= ${SMALL_CATALOG} and revision != ${knownRevision})`;
  // The user's own prior comes too if the user is in this database, which saves another trip.
  const priorIds = sql`(select prior_id from ${models} where ${which}
    union select prior_id from ${users} where model_uid = ${uid} and id = ${userId})`;
  const isStamp = or(eq(stamps.modelUid, ""), eq(stamps.modelUid, uid));
  return db.batch([
    selectKeyOwner(db, keyHash),
    db.select().from(models).where(which),
    db
      .select()
      .from(stamps)
      .where(and(eq(stamps.projectId, project), isStamp)),
    selectPlacement(db),
    selectRanges(db, which),
    db
      .select()
      .from(priors)
      .where(and(eq(priors.modelUid, uid), inArray(priors.id, priorIds))),
    selectLayoutIds(db, uid, { limit: LIMITS.layoutsPerRequest }),
    selectItems(db, smallAndNew, { limit: SMALL_CATALOG }, CATALOG_PAGE_BYTES)[0],
  ]);
}

/** One round trip. */
export async function loadAuth(request: AuthRequest): Promise<Auth> {
  const known = remembered.get(auths.get(keyOf(request))?.uid ?? "");
  const loadedAt = Date.now();
  const [[owner], [row], stampRows, [placed], observed, priorRows, layoutRows, itemRows] =
    await readAuth(request, known?.revision ?? "");
  if (!row) auths.delete(keyOf(request));
  const project = admit(owner);
  if (!row) throw noModel(request.modelId);
  const stampOf = (uid: string): number =>
    stampRows.find(({ modelUid }) => modelUid === uid)?.count ?? 0;
  const kept = [known, remembered.get(row.uid)].find((each) => each?.revision === row.revision);
  const model = kept?.model ?? createModel(row.definition, toObserved(observed));
  const prior = priorRows.find(({ id }) => id === row.priorId);
  const stored = {
    ...row,
    model,
    stamp: stampOf(row.uid),
    layoutIds: layoutRows.map(({ id }) => id),
    newcomer:
      kept?.priorId === row.priorId
        ? kept.newcomer
        : withPopulation(model, prior?.population ?? null),
  };
  // A replica that lags must not put back a model that the isolate has seen change.
  const newer = [remembered.get(row.uid)].find((each) => each && each.stamp > stored.stamp);
  if (!kept && !newer && itemRows.length === row.itemCount) rememberItems(stored, itemRows);
  for (const older of priorRows) if (older !== prior) rememberPrior(stored, older);
  if (!newer) remembered.set(row.uid, stored, modelBytes(model));
  const placement = await confirmPlacement(request.cluster, placed);
  const auth = { project, projectChanges: stampOf(""), placement };
  auths.set(keyOf(request), { ...auth, uid: row.uid, loadedAt }, BYTES_PER_AUTH);
  return { ...auth, stored: newer ?? stored };
}
