// Answers' ids, by which a retry is told from a new answer.
import { stringify } from "safe-stable-stringify";
import type { z } from "zod";
import { Problem, quote } from "../problem.ts";
import type { AnswerInput, answerSchema } from "./input.ts";
import type { Sent } from "./resolve.ts";

type Body = z.infer<typeof answerSchema>;

/** The fingerprint of each answer in a request, by its id. */
export type Fingerprints = ReadonlyMap<string, string>;

export interface Submission {
  /** One for each answer in the request, in its order. */
  readonly ids: string[];
  /** An answer that the request repeats is here once. */
  readonly sent: Sent[];
  readonly fingerprints: Fingerprints;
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

export function identify(
  body: Body | Body[],
  newId: () => string,
  hash: (text: string) => string,
): Submission {
  const inputs = [body]
    .flat()
    .map((input) => ({ ...input, id: input.id ?? newId() }) as AnswerInput);
  const sent: Sent[] = [];
  const fingerprints = new Map<string, string>();
  for (const [index, input] of inputs.entries()) {
    const fingerprint = fingerprintOf(input, hash);
    const earlier = fingerprints.get(input.id);
    if (earlier === undefined) sent.push({ input, path: Array.isArray(body) ? [index] : [] });
    else if (earlier !== fingerprint) throw idTaken(input.id);
    fingerprints.set(input.id, fingerprint);
  }
  return { ids: inputs.map(({ id }) => id), sent, fingerprints };
}
