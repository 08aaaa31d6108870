// Declares a route. One schema gives a request its validation, its type and its OpenAPI entry.

import { type OpenAPIHono, type RouteConfig, z } from "@hono/zod-openapi";
import { idSchema } from "../../lib/model/fields.ts";
import { countSteps } from "../../lib/work.ts";
import type { Access } from "./access.ts";
import { briefly } from "./brief.ts";
import type { AppContext, Env } from "./env.ts";
import { createRouter, json, problems } from "./routes.ts";
import { CSV, formatQuery, replyWithTable, type Table, wantsCsv } from "./tables.ts";

/** To make a reply, write it as JSON and perhaps shorten it. */
const STEPS_PER_CHARACTER = 20;

type Replied<Reply> = z.infer<Reply> | Response;

interface Input<Query, Body> {
  readonly params: Record<string, string>;
  readonly query: z.infer<Query>;
  readonly body: z.infer<Body>;
  readonly context: AppContext;
}

interface Route<Scope, Query, Body, Reply> {
  readonly id: string;
  readonly query?: Query;
  readonly body?: Body;
  /** The types of file that it takes, beside a JSON body or in place of one. */
  readonly files?: typeof CSV;
  /** Without one, the route gives a 204. */
  readonly reply?: readonly [description: string, schema: Reply];
  /** The reply holds a new credential, so it is a 201 that no cache may keep. */
  readonly isSecret?: true;
  readonly headers?: z.ZodObject;
  /** Takes `?fields=` and `Prefer: return=minimal`. */
  readonly isBrief?: true;
  /** The reply as CSV, for a caller who asks for that. */
  readonly csv?: readonly [name: string, toTable: (reply: z.infer<Reply>, scope: Scope) => Table];
  readonly responses?: RouteConfig["responses"];
  /** It runs again if its scope proves out of date, so it must be safe to repeat. */
  run(scope: Scope, input: Input<Query, Body>): Replied<Reply> | Promise<Replied<Reply>>;
}

function needsNoField(schema: z.ZodType | undefined): boolean {
  return schema instanceof z.ZodObject && Object.values(schema.shape).every((f) => f.isOptional());
}

/** `line` is a method and a path, as in `GET /v1/models/{model}`. */
export function route<
  Scope,
  Query extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodNever,
  Reply extends z.ZodType = z.ZodUnknown,
>(access: Access<Scope>, line: string, spec: Route<Scope, Query, Body, Reply>): OpenAPIHono<Env> {
  const { body, files, reply, csv, isSecret } = spec;
  const [method, path] = line.split(" ");
  const params = Array.from(path.matchAll(/{(\w+)}/g), ([, name]) => [name, idSchema]);
  const isOptional = method === "POST" && Boolean((body && files) || needsNoField(body));
  const status = isSecret ? 201 : 200;
  const config: RouteConfig = {
    method: method.toLowerCase() as RouteConfig["method"],
    path,
    operationId: spec.id,
    middleware: access.middleware,
    security: access.security,
    request: {
      params: params.length > 0 ? z.object(Object.fromEntries(params)) : undefined,
      query: csv ? formatQuery.extend(spec.query?.shape ?? {}) : spec.query,
      headers: spec.headers,
      body: (body || files) && {
        required: !isOptional,
        content: { ...(body && json(body)), ...files },
      },
    },
    responses: {
      ...(reply
        ? { [status]: { description: reply[0], content: { ...json(reply[1]), ...(csv && CSV) } } }
        : { 204: { description: "Deleted." } }),
      ...spec.responses,
      ...problems,
    },
  };
  const handle = (context: AppContext): Promise<Response> =>
    access.enter(context, async (scope) => {
      const valid = (part: string) => context.req.valid(part as never) as never;
      const input = { params: valid("param"), query: valid("query"), body: valid("json"), context };
      context.var.meter.check();
      const result = await spec.run(scope, input);
      if (result instanceof Response) return result;
      if (!reply) return context.body(null, 204);
      if (csv && wantsCsv(context)) {
        const { next } = result as { next?: string | null };
        return replyWithTable(context, csv[0], csv[1](result, scope), next);
      }
      if (isSecret) context.header("Cache-Control", "no-store");
      const text = JSON.stringify(result);
      countSteps(STEPS_PER_CHARACTER * text.length);
      return context.body(text, status, { "Content-Type": "application/json" });
    });
  const router = createRouter();
  router.openapi(spec.isBrief ? briefly(config) : config, handle as never);
  return router;
}
