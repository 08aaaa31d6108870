import type { MiddlewareHandler } from "hono";
import { createMiddleware } from "hono/factory";
import { timingSafeEqual } from "hono/utils/buffer";
import { Problem } from "../../lib/problem.ts";
import type { Database } from "../../lib/store/database.ts";
import { refused } from "../../lib/store/guard.ts";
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
import { admit, selectKeyOwner } from "../../lib/store/tenants/keys.ts";
import { limitBody, takeTurns } from "./body.ts";
import { bearerOf, isToken, readToken, type Token } from "./credentials.ts";
import type { AppContext, Env } from "./env.ts";
import { ERASURE_HEADER } from "./exchange.ts";
import { adminKey } from "./settings.ts";

export const SCHEMES = {
  adminKey: "The deployment's ADMIN_KEY.",
  projectKey: "A key of the project. Keep it on your server.",
  deviceToken: "From POST /v1/tokens. It reaches one user of one model.",
};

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

async function admitAdmin(context: AppContext): Promise<void> {
  if (!(await timingSafeEqual(bearerOf(context), adminKey(context.env))))
    throw new Problem("unauthorized", "This route takes the deployment's ADMIN_KEY.");
  context.var.cluster.catchUp();
  const { project } = context.req.param();
  if (project) context.set("project", project);
}

async function admitProject(context: AppContext): Promise<void> {
  const { cluster } = context.var;
  cluster.catchUp();
  const keyHash = await keyHashOf(context);
  const [[owner]] = await cluster.connection.run([], selectKeyOwner({ keyHash }));
  // A key that is revoked may be retrying the request by which it revoked itself.
  if (owner && context.req.method === "DELETE" && context.req.path.startsWith("/v1/keys/"))
    context.set("project", owner.id);
  context.var.meter.admit(admit(owner), keyHash);
  context.var.meter.confirm();
}

/** The model need not exist yet. */
async function admitUpload(context: AppContext): Promise<void> {
  const { cluster } = context.var;
  const keyHash = await keyHashOf(context);
  const found = await findModel({ cluster, keyHash, modelId: context.req.param().model });
  context.var.meter.admit(found.project, keyHash);
  context.var.meter.confirm();
  context.set("upload", found);
}

async function admitModel(context: AppContext): Promise<void> {
  await admitUpload(context);
  context.set("model", requireModel(context.var.upload));
}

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
async function admitToUser(context: AppContext, token?: Token): Promise<void> {
  const { cluster, meter } = context.var;
  const { model: modelId, user: userId } = context.req.param();
  const keyHash = token?.keyHash ?? (await keyHashOf(context));
  const user = { userId, claims: token?.claims, queuedAt: queuedAt(context) };
  context.set("user", await openScope({ cluster, keyHash, modelId }, user));
  meter.admit(context.var.user.project, keyHash);
}

async function admitKeyOrToken(context: AppContext): Promise<void> {
  const bearer = bearerOf(context);
  if (!isToken(bearer)) return admitToUser(context);
  const token = await readToken(context.env, bearer);
  const { model, user } = context.req.param();
  if (model !== token.modelId || user !== token.userId) throw outOfReach();
  const { userHash, erasure } = token.claims;
  context.var.meter.admitToken(`${userHash}/${token.keyHash}/${erasure}`);
  // A device that queued an answer says which erasure it knew of then, since its token may be newer.
  const known = context.req.header(ERASURE_HEADER);
  if (known && erasure && known !== erasure) throw refused("erased");
  context.header(ERASURE_HEADER, erasure ?? "none");
  context.set("isDevice", true);
  return admitToUser(context, token);
}

/** Whatever the outcome, since a request that is refused may be the retry of one that got halfway. */
const afterChanges = createMiddleware<Env>(async (context, next) => {
  await next();
  const { cluster, project } = context.var;
  const mayHaveChanged =
    !["GET", "HEAD"].includes(context.req.method) && context.res.status !== 429;
  if (project && mayHaveChanged) await publishChanges(cluster, project);
});

/** After a change, this works out the model's scales, so that no user's request has to. */
const reopenModel = createMiddleware<Env>(async (context, next) => {
  await next();
  const { req, res } = context;
  if (!res.ok || ["GET", "HEAD"].includes(req.method)) return;
  // That takes the catalog, which may not fit in memory beside the body.
  req.bodyCache = {};
  req.addValidatedData("json", {});
  await findModel(context.var.upload);
});

export interface Access<Scope> {
  readonly middleware: MiddlewareHandler<Env>[];
  readonly security: Record<string, string[]>[];
  /** Gives `run` what the credential opens. */
  enter(context: AppContext, run: (scope: Scope) => Promise<Response>): Promise<Response>;
}

/** Access is settled before the body is read. */
function rule<Scope>(
  schemes: (keyof typeof SCHEMES)[],
  admit: (context: AppContext) => Promise<void>,
  enter: Access<Scope>["enter"],
  around: MiddlewareHandler<Env>[] = [],
  after: MiddlewareHandler<Env>[] = [],
): Access<Scope> {
  const check = createMiddleware<Env>(async (context, next) => {
    await admit(context);
    await next();
  });
  return {
    middleware: [...around, check, limitBody, ...after],
    security: schemes.map((scheme) => ({ [scheme]: [] })),
    enter,
  };
}

/** `project` is an id. */
export type ProjectScope = { cluster: Cluster; db: Database; project: string };

const inProject: Access<ProjectScope>["enter"] = ({ var: { cluster, project } }, run) =>
  run({ cluster, db: cluster.main, project });
const inUpload: Access<Env["Variables"]["upload"]>["enter"] = (context, run) =>
  run(context.var.upload);
const inModel: Access<ModelScope>["enter"] = (context, run) => withScope(context.var.model, run);
const inUser: Access<Scope>["enter"] = (context, run) => withScope(context.var.user, run);

/** Every route has one of these. */
export const access = {
  admin: rule(["adminKey"], admitAdmin, inProject, [afterChanges]),
  project: rule(["projectKey"], admitProject, inProject, [afterChanges]),
  model: rule(["projectKey"], admitModel, inModel, [afterChanges], [reopenModel]),
  upload: rule(["projectKey"], admitUpload, inUpload, [afterChanges], [takeTurns, reopenModel]),
  /** These two are for a route that changes neither the project nor a model. */
  modelReader: rule(["projectKey"], admitModel, inModel),
  key: rule(["projectKey"], admitProject, inProject),
  user: rule(["projectKey", "deviceToken"], admitKeyOrToken, inUser),
  userByKey: rule(["projectKey"], admitToUser, inUser),
};
