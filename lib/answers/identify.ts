// Answers' ids, by which a retry is told from a new answer.
import { stringify } from "safe-stable-stringify";
import { type Path, Problem, quote } from "../problem.ts";
import type { AnswerInput } from "./index.ts";

export interface Sent {
  readonly input: AnswerInput;
  readonly path: Path;
}

/** The fingerprint of each answer in a request, by its id. */
export type Fingerprints = ReadonlyMap<string, string>;

export interface Submission<Next> {
  /** One for each answer in the request, in its order. */
  readonly ids: string[];
  /** An answer that the request repeats is here once. */
  readonly sent: Sent[];
  readonly fingerprints: Fingerprints;
  /** The last `next` in the request. It is no part of any answer. */
  readonly next?: { readonly request: Next; readonly path: Path };
}

export function idTaken(id: string): Problem {
  const detail = `${quote(id)} belongs to a different answer; give each answer its own id`;
  return new Problem("conflict", detail, ["id"]);
}

export function noAnswer(id: string): Problem {
  return new Problem("not-found", `This user has no answer ${quote(id)}.`);
}

/** Of an answer as it was sent, whatever the order of its keys. */
export function fingerprintOf(input: object, hash: (text: string) => string): string {
  return hash(stringify(input));
}

export function identify<Next>(
  body: { id?: string; next?: Next } | { id?: string; next?: Next }[],
  newId: () => string,
  hash: (text: string) => string,
): Submission<Next> {
  const [ids, sent]: [string[], Sent[]] = [[], []];
  const fingerprints = new Map<string, string>();
  let next: Submission<Next>["next"];
  for (const [index, { next: request, ...answer }] of (Array.isArray(body)
    ? body
    : [body]
  ).entries()) {
    const input = { ...answer, id: answer.id ?? newId() } as AnswerInput;
    const path = Array.isArray(body) ? [index] : [];
    const fingerprint = fingerprintOf(input, hash);
    const earlier = fingerprints.get(input.id);
    if (earlier === undefined) sent.push({ input, path });
    else if (earlier !== fingerprint) throw idTaken(input.id);
    fingerprints.set(input.id, fingerprint);
    ids.push(input.id);
    if (request) next = { request, path: [...path, "next"] };
  }
  return { ids, sent, fingerprints, next };
}
