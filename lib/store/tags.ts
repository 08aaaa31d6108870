import { createHash } from "node:crypto";
import { nanoid } from "nanoid";
import { stringify } from "safe-stable-stringify";

/** For revisions and uids: 96 random bits. */
export function randomTag(): string {
  return nanoid(16);
}

export function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Of an answer as it was sent, whatever the order of its keys. */
export function fingerprintOf(input: object): string {
  return hash(stringify(input));
}
