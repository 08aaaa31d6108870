// Keys and device tokens. Both are signed with secrets derived from ADMIN_KEY.
import { createHmac } from "node:crypto";
import { sign, verify } from "hono/jwt";
import { nanoid } from "nanoid";
import { stringify } from "safe-stable-stringify";
import { Problem } from "../../lib/problem.ts";
import { createCache } from "../../lib/store/cache.ts";
import { hashUser, type TokenClaims } from "../../lib/store/scope.ts";
import type { AppContext, Bindings } from "./env.ts";
import { adminKey } from "./settings.ts";

/** 240 bits. */
const KEY_LENGTH = 40;
const ALGORITHM = "HS256";

function derive(env: Bindings, ...purpose: unknown[]): string {
  return createHmac("sha256", adminKey(env)).update(stringify(purpose)).digest("base64url");
}

export function bearerOf(context: AppContext): string {
  const bearer = /^Bearer +(\S+)$/i.exec(context.req.header("Authorization") ?? "")?.[1];
  if (!bearer) throw new Problem("unauthorized", 'Send a key, as "Authorization: Bearer KEY".');
  return bearer;
}

/**
 * Only a key's hash is stored, so a request that is sent again with its `Idempotency-Key` can get
 * the same key only by deriving it again.
 */
export function makeKey(context: AppContext, body: unknown): string {
  const once = context.req.header("Idempotency-Key");
  const secret = once
    ? derive(context.env, "key", bearerOf(context), context.req.path, once, body)
    : nanoid(KEY_LENGTH);
  return `rk_${secret.slice(0, KEY_LENGTH)}`;
}

/** A token's payload. `key` is a hash, which opens nothing, so a device may see it. `sub` is the user. */
type Payload = Omit<TokenClaims, "userHash"> & {
  key: string;
  model: string;
  sub: string;
  exp: number;
};

export type Token = Payload & TokenClaims;

export function isToken(bearer: string): boolean {
  return bearer.includes(".");
}

export function signToken(env: Bindings, payload: Payload): Promise<string> {
  return sign(payload, derive(env, "token"), ALGORITHM);
}

/** Spares checking a signature on every request. */
const verified = createCache<Token & { adminKey: string }>("token");
const BYTES_PER_CHARACTER = 4;

function notOurs(): never {
  throw new Problem("unauthorized", "This token was altered, or not issued here. Get a new one.");
}

async function verifyToken(env: Bindings, bearer: string): Promise<Token> {
  const verifying = verify(bearer, derive(env, "token"), { alg: ALGORITHM, exp: false });
  const payload = (await verifying.catch(notOurs)) as Payload;
  const token = {
    ...payload,
    userHash: hashUser(payload.uid, payload.sub),
    adminKey: adminKey(env),
  };
  return verified.set(bearer, token, BYTES_PER_CHARACTER * bearer.length);
}

export async function readToken(env: Bindings, bearer: string): Promise<Token> {
  const known = verified.get(bearer);
  const token = known?.adminKey === adminKey(env) ? known : await verifyToken(env, bearer);
  if (1000 * token.exp > Date.now()) return token;
  throw new Problem("unauthorized", "This token has expired. Get a new one from POST /v1/tokens.");
}
