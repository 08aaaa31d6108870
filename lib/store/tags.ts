import { createHash } from "node:crypto";
import { nanoid } from "nanoid";

/** For revisions and uids: 96 random bits. */
export function randomTag(): string {
  return nanoid(16);
}

export function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
