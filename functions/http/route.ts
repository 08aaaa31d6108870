// Declares a route, and serves it. One schema gives a request its validation, its type and its OpenAPI entry.
import { type OpenAPIHono, z } from "@hono/zod-openapi";
import { idSchema } from "../../lib/model/fields.ts";
import { describeIssues } from "../../lib/model/issues.ts";
import { Problem } from "../../lib/problem.ts";
import type { ModelScope } from "../../lib/store/scope.ts";
import { publishChanges } from "../../lib/store/shards/everywhere.ts";
import { hash } from "../../lib/store/tags.ts";
import { countSteps } from "../../lib/work.ts";
import { describeRoute } from "../openapi/document.ts";
import type { Access } from "./access.ts";
import { readJson, withBody } from "./body.ts";
import { shortener } from "./brief.ts";
import type { AppContext, Env } from "./env.ts";
import { PRIOR_HEADER } from "./exchange.ts";
import { formatQuery, replyWithTable, type Table, wantsCsv } from "./tables.ts";

/** To make a reply, perhaps shorten it, and write it as JSON. */
const STEPS_PER_CHARACTER = 20;
const TAG_LENGTH = 24;

export interface Declaration {
  readonly id: string;
  readonly query?: z.ZodObject | undefined;
  readonly body?: z.ZodType;
  /** It takes a file, beside a JSON body or in place of one. */
  readonly takesFile?: true;
  /** Without one, the route gives a 204. */
  readonly reply?: readonly [description: string, schema: z.ZodType];
  /** The reply holds a new credential, so it is a 201 that no cache may keep. */
  readonly isSecret?: true;
  /** For the document alone. */
  readonly headers?: z.ZodObject;
  /** Takes `?fields=` and `Prefer: return=minimal`. */
  readonly isBrief?: true;
  /** The reply has an ETag, and is a 304 while that is current. */
  readonly isTagged?: true;
  /** The reply holds a user's state, so a header names the prior that it rests on. */
  readonly hasState?: true;
  readonly csv?: unknown;
}

interface Route<Scope, Query extends z.ZodObject, Body extends z.ZodType, Reply extends z.ZodType>
  extends Declaration {
  readonly query?: Query;
  readonly body?: Body;
  readonly reply?: readonly [description: string, schema: Reply];
  /** The reply as CSV, for a caller who asks for that. */
  readonly csv?: readonly [name: string, toTable: (reply: z.infer<Reply>, scope: Scope) => Table];
  /** It runs again if its scope proves out of date, so it must be safe to repeat. */
  run(
    scope: Scope,
    input: {
      params: Record<string, string>;
      query: z.infer<Query>;
      body: z.infer<Body>;
      context: AppContext;
    },
  ): z.infer<Reply> | Promise<z.infer<Reply>>;
}

function check(schema: z.ZodType | undefined, data: unknown): never {
  const result = schema?.safeParse(data);
  if (result?.error) throw describeIssues(result.error.issues, data);
  return result?.data as never;
}

/** A name that is repeated gives a list. */
function queryOf({ req }: AppContext): object {
  const entries = Object.entries(req.queries());
  return Object.fromEntries(
    entries.map(([name, all = []]) => [name, all.length > 1 ? all : all[0]]),
  );
}

/** Other stray names do no harm. This one would let a caller think that nothing is changed. */
function refuseDryRun({ req }: AppContext): void {
  const name = Object.keys(req.query()).find((each) => /^dry[-_]?run$/i.test(each));
  if (name) throw new Problem("invalid", "is only for uploads of items and of studies", [name]);
}

function replyWith(
  context: AppContext,
  { isSecret, isTagged }: Declaration,
  reply: unknown,
): Response {
  const text = JSON.stringify(reply);
  countSteps(STEPS_PER_CHARACTER * text.length);
  if (isSecret) context.header("Cache-Control", "no-store");
  if (isTagged) {
    const tag = `"${hash(text).slice(0, TAG_LENGTH)}"`;
    context.header("ETag", tag);
    context.header("Cache-Control", "private, no-cache");
    const known = context.req.header("If-None-Match");
    if (known === "*" || known?.includes(tag)) return context.body(null, 304);
  }
  return context.body(text, isSecret ? 201 : 200, { "Content-Type": "application/json" });
}

/** `line` is a method and a path, as in `GET /v1/models/{model}`. Gives what adds the route to an app. */
export function route<
  Scope,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodNever,
  Reply extends z.ZodType = z.ZodUnknown,
>(access: Access<Scope>, line: string, spec: Route<Scope, Query, Body, Reply>) {
  const { reply, csv } = spec;
  const [method, path] = line.split(" ");
  const names = Array.from(path.matchAll(/{(\w+)}/g), ([, name]) => [name, idSchema]);
  const params = z.object(Object.fromEntries(names));
  const query = csv ? formatQuery.extend(spec.query?.shape ?? {}) : spec.query;
  const respond = async (context: AppContext, first: Scope): Promise<Response> => {
    if (!query?.shape.dryRun) refuseDryRun(context);
    const shorten = spec.isBrief && reply && shortener(context, reply[1]);
    const input = {
      context,
      query: check(query, query && queryOf(context)),
      params: check(params, context.req.param()),
      body: (await readJson(context, spec, (json) => check(spec.body, json))) as never,
    };
    const run = async (scope: Scope): Promise<Response> => {
      context.var.meter.check();
      const result = await spec.run(scope, input);
      if (!reply) return context.body(null, 204);
      if (spec.hasState) context.header(PRIOR_HEADER, (scope as ModelScope).stored.fitRevision);
      if (csv && wantsCsv(context))
        return replyWithTable(context, csv[0], csv[1](result, scope), result as object);
      return replyWith(context, spec, shorten ? shorten(result, input.body) : result);
    };
    return access.retry?.(first, run) ?? run(first);
  };
  const serve = async (context: AppContext): Promise<Response> => {
    const scope = await access.admit(context);
    const { cluster, project } = context.var;
    const mayChange = access.changes && project && method !== "GET";
    try {
      const response = await withBody(context, access.isUpload, () => respond(context, scope));
      if (mayChange) await access.reopen?.(scope);
      return response;
    } finally {
      // Whatever the outcome, since a request that is refused may be the retry of one that got halfway.
      if (mayChange) await publishChanges(cluster, project);
    }
  };
  return (app: OpenAPIHono<Env>): void => {
    describeRoute(access.schemes ?? ["projectKey"], method, path, params, { ...spec, query });
    app.on(method, path.replace(/{(\w+)}/g, ":$1"), serve);
  };
}
