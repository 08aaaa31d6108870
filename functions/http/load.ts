// What the stages take, loaded for one request.
import { type Contents, usesLayouts } from "../../lib/candidates/source.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { stateOf } from "../../lib/stages/state.ts";
import { type LoggedUser, progressOn, readsOlder } from "../../lib/stages/user.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { loadDefaultLayouts, loadLayouts } from "../../lib/store/catalog/layouts.ts";
import { loadCatalog } from "../../lib/store/catalog/load.ts";
import type { ModelScope, Scope } from "../../lib/store/scope.ts";
import {
  cacheSolved,
  type Need,
  readSnapshot,
  type Snapshot,
  type Solved,
  withOlder,
} from "../../lib/store/users/snapshot.ts";
import { checkListed } from "./sizes.ts";

/** Costs no round trip on a warm isolate. `named` are the layouts that the request names. */
export async function loadContents(
  scope: ModelScope,
  named: readonly string[] = [],
): Promise<Contents> {
  const { model, itemCount, layoutIds, formerNames } = scope.stored;
  const defaults = usesLayouts(itemCount, layoutIds.length) ? await loadDefaultLayouts(scope) : [];
  const layouts = new Map([
    ...defaults,
    ...(named.length > 0 ? await loadLayouts(scope, named) : []),
  ]);
  const defaultLayouts = Array.from(defaults, ([id]) => id);
  return {
    model,
    layouts,
    defaultLayouts,
    formerNames,
    makeRoom,
    catalog: await loadCatalog(scope),
  };
}

/** For a stage that needs no layouts. */
export async function loadItems(scope: ModelScope, { items }: { items?: unknown[] } = {}) {
  const catalog = await loadCatalog(scope);
  checkListed(scope.stored, items);
  return { model: scope.stored.model, catalog };
}

/** Takes what is cached, and works out the rest. */
export function solve<User extends LoggedUser & Partial<Solved>>(contents: Contents, user: User) {
  const fitted = { ...user, fit: user.fit ?? fitUser(contents.model, user.history) };
  return { ...fitted, progress: user.progress ?? progressOn(contents, fitted) };
}

/** The same, and caches what it worked out. */
export function solveUser(scope: Scope, contents: Contents, snapshot: Snapshot) {
  const user = solve(contents, snapshot);
  if (!snapshot.progress) cacheSolved(scope, snapshot, user);
  return user;
}

type Request = Parameters<typeof readsOlder>[0];

export async function loadUser(scope: Scope, need: Need, request: Request = {}): Promise<Snapshot> {
  const needsOlder = readsOlder(request);
  return withOlder(scope, await readSnapshot(scope, needsOlder ? "history" : need), needsOlder);
}

/** With a state in the cache, it loads neither the history nor the catalog. */
export async function loadState(scope: Scope) {
  const user = await readSnapshot(scope, "state");
  const { fit, progress } = user;
  if (fit && progress) return stateOf(scope.stored.model, { ...user, fit, progress });
  return stateOf(scope.stored.model, solveUser(scope, await loadContents(scope), user));
}

/** For a stage that needs no confidence. */
export async function loadFitted(scope: Scope, need: Need, request?: Request) {
  const user = await loadUser(scope, need, request);
  const fit = user.fit ?? fitUser(scope.stored.model, user.history);
  if (!user.fit && need !== "log") cacheSolved(scope, user, { fit });
  return { ...user, fit };
}
