import { timingSafeEqual } from "hono/utils/buffer";
import { Problem } from "../../lib/problem.ts";
import type { StoredModel } from "../../lib/store/catalog/stored-model.ts";
import { REFUSALS } from "../../lib/store/refusals.ts";
import {
  findModel,
  type ModelScope,
  openScope,
  requireModel,
  type Scope,
  withScope,
} from "../../lib/store/scope.ts";
import type { Cluster } from "../../lib/store/shards/cluster.ts";
import { publishChanges } from "../../lib/store/shards/everywhere.ts";
import { hash } from "../../lib/store/tags.ts";
import { admit, type KeyOwner, SELECT_OWNER } from "../../lib/store/tenants/auth.ts";
import type { Scheme } from "../openapi/document.ts";
import { bearerOf, isToken, readToken, type Token } from "./credentials.ts";
import type { AppContext } from "./env.ts";
import { ERASURE_HEADER } from "./exchange.ts";
import { adminKey } from "./settings.ts";

function outOfReach(): Problem {
  const detail = "A device token reaches only its own user's routes, in its own model.";
  return new Problem("forbidden", detail);
}

async function keyHashOf(context: AppContext): Promise<string> {
  const bearer = bearerOf(context);
  if (!isToken(bearer)) return hash(bearer);
  await readToken(context.env, bearer);
  throw outOfReach();
}

/** `project` is an id. An operator's route has one only if its path names it. */
export type ProjectScope = { cluster: Cluster; project: string };

async function admitAdmin(context: AppContext): Promise<ProjectScope> {
  if (!(await timingSafeEqual(bearerOf(context), adminKey(context.env))))
    throw new Problem("unauthorized", "This route takes the deployment's ADMIN_KEY.");
  const [{ cluster }, { project }] = [context.var, context.req.param()];
  cluster.catchUp();
  context.set("project", project);
  return { cluster, project };
}

async function admitProject(context: AppContext): Promise<ProjectScope & { keyHash: string }> {
  const [{ cluster, meter }, { method, path }] = [context.var, context.req];
  cluster.catchUp();
  const keyHash = await keyHashOf(context);
  const [owner] = await cluster.main.run<KeyOwner>(SELECT_OWNER, { keyHash });
  // A key that is revoked may be retrying the request by which it revoked itself.
  if (owner?.revokedAt && method === "DELETE" && path.startsWith("/v1/keys/"))
    await publishChanges(cluster, owner.id);
  meter.admit(admit(owner), keyHash);
  meter.confirm();
  return { cluster, project: owner.id, keyHash };
}

/** The model need not exist yet. */
export type Upload = ModelScope<StoredModel | undefined>;

async function admitUpload(context: AppContext): Promise<Upload> {
  const { cluster, meter } = context.var;
  const keyHash = await keyHashOf(context);
  const found = await findModel({ cluster, keyHash, modelId: context.req.param().model });
  meter.admit(found.project, keyHash);
  meter.confirm();
  return found;
}

const admitModel = (context: AppContext) => admitUpload(context).then(requireModel);

/** A device's clock is trusted if it is this close to ours. Otherwise only the request's age counts. */
const CLOCK_MILLISECONDS = 2000;

/** The header gives when the request was made and when it was sent, both by the device's clock. */
function queuedAt(context: AppContext): number | undefined {
  const [, made, sent] =
    /^(\d{1,15}),(\d{1,15})$/.exec(context.req.header("Rather-Queued") ?? "") ?? [];
  if (!made) return undefined;
  const latest = Date.now() - (Number(sent) - Number(made));
  return Math.min(latest, Math.max(Number(made), latest - CLOCK_MILLISECONDS));
}

/** It may admit from memory. The handler's own query then checks: see `withScope`. */
async function admitToUser(context: AppContext, token?: Token): Promise<Scope> {
  const { cluster, meter } = context.var;
  const { model: modelId, user: userId } = context.req.param();
  const keyHash = token?.key ?? (await keyHashOf(context));
  const user = { userId, claims: token, queuedAt: queuedAt(context) };
  const scope = await openScope({ cluster, keyHash, modelId }, user);
  meter.admit(scope.project, keyHash);
  await meter.share?.keepPace();
  return scope;
}

async function admitKeyOrToken(context: AppContext): Promise<Scope> {
  const bearer = bearerOf(context);
  if (!isToken(bearer)) return admitToUser(context);
  const token = await readToken(context.env, bearer);
  const { model, user } = context.req.param();
  if (model !== token.model || user !== token.sub) throw outOfReach();
  const { userHash, erasure } = token;
  context.var.meter.admitToken(`${userHash}/${token.key}/${erasure}`);
  // A device that queued an answer says which erasure it knew of then, since its token may be newer.
  const known = context.req.header(ERASURE_HEADER);
  if (known && erasure && known !== erasure) throw REFUSALS.erased();
  context.header(ERASURE_HEADER, erasure ?? "none");
  context.set("isDevice", true);
  return admitToUser(context, token);
}

/** Who may call a route, and what the route is then given. */
export interface Access<Scope> {
  readonly admit: (context: AppContext) => Promise<Scope>;
  /** By default, a project's key. */
  readonly schemes?: readonly Scheme[];
  /** Whether a request other than a GET may change the project or a model. */
  readonly changes?: true;
  /** Runs the route again if its scope proves out of date. */
  retry?(scope: Scope, run: (scope: Scope) => Promise<Response>): Promise<Response>;
  /** After a change. Reopening a model works out its scales, so that no user's request has to. */
  reopen?(scope: Scope): Promise<unknown>;
  readonly isUpload?: true;
}

const rule = <Scope>(admit: Access<Scope>["admit"], rest?: Omit<Access<NoInfer<Scope>>, "admit">) =>
  ({ admit, ...rest }) as Access<Scope>;

/** Every route has one of these. */
export const access = {
  admin: rule(admitAdmin, { schemes: ["adminKey"], changes: true }),
  project: rule(admitProject, { changes: true }),
  model: rule(admitModel, { retry: withScope, changes: true, reopen: findModel }),
  upload: rule(admitUpload, { isUpload: true, changes: true, reopen: findModel }),
  modelReader: rule(admitModel, { retry: withScope }),
  key: rule(admitProject),
  user: rule(admitKeyOrToken, { schemes: ["projectKey", "deviceToken"], retry: withScope }),
  userByKey: rule(admitToUser, { retry: withScope }),
};
