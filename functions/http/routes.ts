// The pieces that route definitions are made of. One schema gives a request its validation, its
// type and its OpenAPI entry.
import { OpenAPIHono, z } from "@hono/zod-openapi";
import { TrieRouter } from "hono/router/trie-router";
import { LIMITS } from "../../lib/limits.ts";
import { idSchema } from "../../lib/model/fields.ts";
import { describeIssues } from "../../lib/model/issues.ts";
import type { Env } from "./env.ts";
import { PROBLEM_TYPE, problemSchema } from "./problems.ts";

export const PROJECT = "/v1/projects/{project}";
export const MODEL = "/v1/models/{model}";
export const USER = `${MODEL}/users/{user}`;

export const projectParams = z.object({ project: idSchema });
export const modelParams = z.object({ model: idSchema });
export const userParams = modelParams.extend({ user: idSchema });
export const answerParams = userParams.extend({ id: idSchema });

export function createRouter(): OpenAPIHono<Env> {
  return new OpenAPIHono<Env>({
    // The default one compiles every route at the first request, which costs a cold isolate 5 ms.
    router: new TrieRouter(),
    defaultHook: (result) => {
      if (!result.success)
        throw describeIssues(result.error.issues, "data" in result ? result.data : undefined);
    },
  });
}

export function json<T extends z.ZodType>(schema: T) {
  return { "application/json": { schema } };
}

export const problems = {
  default: { description: "A problem.", content: { [PROBLEM_TYPE]: { schema: problemSchema } } },
};

export function replies<T extends z.ZodType>(description: string, schema: T) {
  return { 200: { description, content: json(schema) }, ...problems };
}

export function created<T extends z.ZodType>(description: string, schema: T) {
  return { 201: { description, content: json(schema) }, ...problems };
}

/** The headers of a reply that holds a credential. */
export const SECRET = { "Cache-Control": "no-store" };

export const onceHeader = z.object({
  "idempotency-key": z
    .string()
    .optional()
    .describe("Any unique text. The same request with it again gives the same key."),
});

export const deleted = { 204: { description: "Deleted." }, ...problems };

const DEFAULT_PAGE = 100;

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.page).default(DEFAULT_PAGE),
  cursor: z.string().optional().describe("The `next` of the page before."),
});

export const nextSchema = z.string().nullable().describe("The next page's `cursor`, or null.");

export function pageOf<Name extends string, Row extends z.ZodType>(name: Name, row: Row) {
  return z.object({
    ...({ [name]: z.array(row) } as Record<Name, z.ZodArray<Row>>),
    next: nextSchema,
  });
}

export const timeSchema = z.iso.datetime();

export function toTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
