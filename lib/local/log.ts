// A user's log, as a value. Each change gives a new one, so one that is refused leaves no trace.
import { z } from "zod";
import { idTaken, noAnswer, type Sent, type Submission } from "../answers/identify.ts";
import { type Answer, loggedAnswerSchema } from "../answers/index.ts";
import { check, copy } from "./json.ts";
import type { Log } from "./types.ts";

export interface Entry {
  readonly id: string;
  /** Of the answer as it was sent, which tells a retry from another answer under the same id. */
  readonly fingerprint: string;
  /** Null once it is undone. The entry stays, so that a late retry does not bring it back. */
  readonly answer: Answer | null;
}

const logSchema = z.object({
  log: z.object({
    format: z.literal(1),
    entries: z.array(
      z.object({ id: z.string(), fingerprint: z.string(), answer: loggedAnswerSchema.nullable() }),
    ),
  }),
});

export function readLog(log: unknown): Entry[] {
  return copy(check(logSchema, { log }).log.entries);
}

export function writeLog(entries: readonly Entry[]): Log {
  return copy({ format: 1, entries: [...entries] });
}

export function standingAnswers(entries: readonly Entry[]): Answer[] {
  return entries.flatMap(({ answer }) => answer ?? []);
}

/** `resolve` gets only the answers that are new, since a retry's items may have gone. */
export function append(
  entries: readonly Entry[],
  { sent, fingerprints }: Submission<unknown>,
  resolve: (fresh: readonly Sent[]) => Answer[],
): Entry[] {
  for (const { id, fingerprint } of entries)
    if ((fingerprints.get(id) ?? fingerprint) !== fingerprint) throw idTaken(id);
  const taken = new Set(entries.map(({ id }) => id));
  const added = copy(resolve(sent.filter(({ input }) => !taken.has(input.id)))).map((answer) => ({
    id: answer.id,
    fingerprint: fingerprints.get(answer.id) ?? "",
    answer,
  }));
  return [...entries, ...added];
}

export function undo(entries: readonly Entry[], id: string): Entry[] {
  if (!entries.some((entry) => entry.id === id)) throw noAnswer(id);
  return entries.map((entry) => (entry.id === id ? { ...entry, answer: null } : entry));
}
