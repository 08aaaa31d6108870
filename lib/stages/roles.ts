// What a reply's field is for, which tells `Prefer: return=minimal` what it may cut.
import type { z } from "zod";

/**
 * `display` is left out. `name` is too, unless there is no `id` beside it. `verbatim` may be sent
 * back, so its numbers are not rounded. `options` shrink to their ids where those name items.
 */
export type Role = "display" | "name" | "verbatim" | "options";

export const roles = new WeakMap<z.ZodType, Role>();

/** `schema` must not be one that other fields share. */
export function withRole<Schema extends z.ZodType>(role: Role, schema: Schema): Schema {
  roles.set(schema, role);
  return schema;
}
