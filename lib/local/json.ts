// The library's edge. It checks and copies as a request and a reply would.
import type { z } from "zod";
import { describeIssues } from "../model/issues.ts";

export function check<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (!result.success) throw describeIssues(result.error.issues, input);
  return result.data;
}

/** So that a caller who changes what they gave or got cannot reach a log or a cache. */
export function copy<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}
