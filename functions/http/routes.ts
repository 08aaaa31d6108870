// The pieces that several routes share.
import { z } from "@hono/zod-openapi";
import { LIMITS } from "../../lib/limits.ts";

export const PROJECT = "/v1/projects/{project}";
export const MODEL = "/v1/models/{model}";
export const USER = `${MODEL}/users/{user}`;

export const onceHeader = z.object({
  "idempotency-key": z
    .string()
    .optional()
    .describe("Any unique text. The same request with it again gives the same key."),
});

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
