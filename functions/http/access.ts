import type { MiddlewareHandler } from "hono";
import { createMiddleware } from "hono/factory";
import { timingSafeEqual } from "hono/utils/buffer";
import { sha256 } from "hono/utils/crypto";
import { nanoid } from "nanoid";
import { Problem } from "../../lib/problem.ts";
import { openDatabase } from "../../lib/store/database.ts";
import { authenticate } from "../../lib/store/keys.ts";
import { readModel } from "../../lib/store/models.ts";
import { openScope } from "../../lib/store/scope.ts";
import { acceptBody } from "./body.ts";
import type { AppContext, Env } from "./env.ts";

/** Too long to be a placeholder or a word. */
const SHORTEST_ADMIN_KEY = 24;

/** 240 random bits. */
export function createKey(): string {
  return `rk_${nanoid(40)}`;
}

export function hash(text: string): Promise<string> {
  return sha256(text) as Promise<string>;
}

/** There is no default credential, so a deployment without its secrets serves nothing at all. */
export const requireSetUp = createMiddleware<Env>(async (context, next) => {
  if ((context.env.ADMIN_KEY ?? "").length < SHORTEST_ADMIN_KEY) {
    const detail = `ADMIN_KEY must be set, to ${SHORTEST_ADMIN_KEY} characters or more. Run "wrangler secret put ADMIN_KEY".`;
    throw new Problem("not-configured", detail);
  }
  context.set("db", openDatabase(context.env.DB));
  await next();
});

function bearerKey(context: AppContext): string {
  const key = /^Bearer +(\S+)$/i.exec(context.req.header("Authorization") ?? "")?.[1];
  if (!key) throw new Problem("unauthorized", 'Send a key, as "Authorization: Bearer KEY".');
  return key;
}

async function findProject(context: AppContext): Promise<string> {
  return authenticate(context.var.db, await hash(bearerKey(context)));
}

interface AccessRule {
  readonly middleware: MiddlewareHandler<Env>[];
  readonly security: Record<string, string[]>[];
}

/** Access is settled before the body is read. */
function rule(
  scheme: "adminKey" | "projectKey",
  admit: (context: AppContext) => Promise<void>,
): AccessRule {
  const check = createMiddleware<Env>(async (context, next) => {
    await admit(context);
    await next();
  });
  return { middleware: [check, acceptBody], security: [{ [scheme]: [] }] };
}

/** Every route spreads one of these into its definition. */
export const access = {
  admin: rule("adminKey", async (context) => {
    if (await timingSafeEqual(bearerKey(context), context.env.ADMIN_KEY ?? "")) return;
    throw new Problem("unauthorized", "This route takes the deployment's ADMIN_KEY.");
  }),
  project: rule("projectKey", async (context) => {
    context.set("project", await findProject(context));
  }),
  model: rule("projectKey", async (context) => {
    const { model } = context.req.param();
    context.set("model", await readModel(context.var.db, await findProject(context), model));
  }),
  /** May admit from memory. The handler's own query then checks the key: see `withScope`. */
  user: rule("projectKey", async (context) => {
    // No user has an empty id, so a route with none reads as one who has said nothing.
    const { model: modelId, user: userId = "" } = context.req.param();
    const keyHash = await hash(bearerKey(context));
    context.set("user", await openScope({ db: context.var.db, keyHash, modelId, userId }));
  }),
};
