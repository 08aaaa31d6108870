import { eq } from "drizzle-orm";
import { Problem } from "../problem.ts";
import type { Database } from "./database.ts";
import { keys } from "./schema.ts";

export function unknownKey(): Problem {
  const detail =
    "This is not the key of any project. POST /v1/projects, with the admin key, makes one.";
  return new Problem("unauthorized", detail);
}

/** The id of the project that a key opens. */
export async function authenticate(db: Database, keyHash: string): Promise<string> {
  const key = await db
    .select({ projectId: keys.projectId })
    .from(keys)
    .where(eq(keys.hash, keyHash))
    .get();
  if (!key) throw unknownKey();
  return key.projectId;
}
