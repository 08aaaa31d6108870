// What the stages take, loaded for one request.
import type { Selection } from "../../lib/candidates/select.ts";
import type { Contents } from "../../lib/candidates/source.ts";
import { usesLayouts } from "../../lib/candidates/source.ts";
import { fitUser } from "../../lib/learn/user.ts";
import {
  type FittedUser,
  type LoggedUser,
  progressOn,
  type SolvedUser,
} from "../../lib/stages/user.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { loadDefaultLayouts, loadLayouts } from "../../lib/store/catalog/layouts.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import type { ModelScope, Scope } from "../../lib/store/scope.ts";
import { withOlder } from "../../lib/store/users/seen.ts";
import {
  cacheSolved,
  readSnapshot,
  type Snapshot,
  type Solved,
} from "../../lib/store/users/snapshot.ts";
import type { AppContext } from "./env.ts";
import { logFailure } from "./logs.ts";

/** Costs no round trip on a warm isolate. `named` are the layouts that the request names. */
export async function loadContents(
  scope: ModelScope,
  named: readonly string[] = [],
): Promise<Contents> {
  const { model, itemCount, layoutIds } = scope.stored;
  const defaults = usesLayouts(itemCount, layoutIds.length) ? await loadDefaultLayouts(scope) : [];
  const layouts = new Map([
    ...defaults,
    ...(named.length > 0 ? await loadLayouts(scope, named) : []),
  ]);
  const defaultLayouts = Array.from(defaults, ([id]) => id);
  return { model, layouts, defaultLayouts, makeRoom, catalog: await loadCatalog(scope) };
}

/** For a stage that needs no layouts. */
export async function loadItems(scope: ModelScope): Promise<Pick<Contents, "model" | "catalog">> {
  return { model: scope.stored.model, catalog: await loadCatalog(scope) };
}

/** After the reply. Losing this write costs only a solve. */
function cacheLater(context: AppContext, ...cached: Parameters<typeof cacheSolved>): void {
  context.executionCtx.waitUntil(
    cacheSolved(...cached).catch((error) => logFailure(error, context.var.requestId)),
  );
}

/** Takes what is cached, and works out the rest. */
export function solve<User extends LoggedUser & Partial<Solved>>(contents: Contents, user: User) {
  const fitted = { ...user, fit: user.fit ?? fitUser(contents.model, user.history) };
  return { ...fitted, progress: user.progress ?? progressOn(contents, fitted) };
}

export function solveUser(
  context: AppContext,
  scope: Scope,
  contents: Contents,
  snapshot: Snapshot,
): SolvedUser {
  context.var.meter.confirm();
  const user = solve(contents, snapshot);
  if (!snapshot.progress) cacheLater(context, scope, snapshot, user);
  return user;
}

/** With a state in the cache, it loads neither the history nor the catalog. */
export async function loadSolved(context: AppContext, scope: Scope): Promise<SolvedUser> {
  const snapshot = await readSnapshot(scope, "state");
  const { fit, progress } = snapshot;
  if (fit && progress) return { ...snapshot, fit, progress };
  return solveUser(context, scope, await loadContents(scope), snapshot);
}

/** For a stage that needs no confidence. */
export async function loadFitted(
  context: AppContext,
  scope: Scope,
  need: "fit" | "history",
  { unseen }: Selection = {},
): Promise<FittedUser> {
  const snapshot = await withOlder(scope, readSnapshot(scope, unseen ? "history" : need), unseen);
  context.var.meter.confirm();
  const fit = snapshot.fit ?? fitUser(scope.stored.model, snapshot.history);
  if (!snapshot.fit) cacheLater(context, scope, snapshot, { fit });
  return { ...snapshot, fit };
}
