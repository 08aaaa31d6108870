// A user's log, as a value. Each change gives a new one, so one that is refused leaves no trace.

import { z } from "zod";
import { newId } from "../client/transport.ts";
import { digest } from "../files/digest.ts";
import { identify, idTaken, noAnswer } from "../ingest/identify.ts";
import type { AnswerInput } from "../ingest/input.ts";
import type { Sent } from "../ingest/resolve.ts";
import type { Answer } from "../model/answers.ts";
import { contextSchema } from "../model/context.ts";
import { weightsSchema } from "../model/definition.ts";
import { wholeOptionSchema } from "../model/options.ts";
import { valuesSchema } from "../model/values.ts";
import type { answersRequest } from "../stages/requests.ts";
import { check, copy } from "./json.ts";
import type { Log } from "./types.ts";

export interface Entry {
  readonly id: string;
  /** Of the answer as it was sent, which tells a retry from another answer under the same id. */
  readonly fingerprint: string;
  /** Null once it is undone. The entry stays, so that a late retry does not bring it back. */
  readonly answer: Answer | null;
}

const seen = z.union([
  wholeOptionSchema,
  z.strictObject({ id: z.string().optional(), values: valuesSchema }),
]);
const logged = z.looseObject({ id: z.string(), context: contextSchema });
const comparison = logged.extend({ options: z.array(seen).min(2) });

/** Only the shape. The values need not suit the model, which may have changed since. */
const loggedSchema: z.ZodType<Answer> = z.discriminatedUnion("type", [
  comparison
    .extend({ type: z.literal("choice"), chosen: z.int().min(0).nullable() })
    .refine(
      ({ chosen, options }) => (chosen ?? 0) < options.length,
      "chooses no option that it has",
    ),
  comparison.extend({ type: z.enum(["tie", "skip", "ranking"]) }),
  logged.extend({ type: z.literal("critique"), before: seen, after: seen }),
  logged.extend({
    type: z.literal("slider"),
    attribute: z.string(),
    to: z.number(),
    delta: z.number(),
    positions: z.record(z.string(), z.number()),
    shapes: weightsSchema,
  }),
  logged.extend({ type: z.literal("slider-reset") }),
]);

const logSchema = z.object({
  log: z.object({
    format: z.literal(1),
    entries: z.array(
      z.object({ id: z.string(), fingerprint: z.string(), answer: loggedSchema.nullable() }),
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
  body: z.infer<typeof answersRequest>,
  resolve: (fresh: readonly Sent[]) => Answer[],
): { ids: string[]; last: AnswerInput | undefined; longer: Entry[] } {
  const { ids, sent, fingerprints } = identify(body, newId, digest);
  for (const { id, fingerprint } of entries)
    if ((fingerprints.get(id) ?? fingerprint) !== fingerprint) throw idTaken(id);
  const taken = new Set(entries.map(({ id }) => id));
  const added = copy(resolve(sent.filter(({ input }) => !taken.has(input.id)))).map((answer) => ({
    id: answer.id,
    fingerprint: fingerprints.get(answer.id) ?? "",
    answer,
  }));
  return { ids, last: sent.at(-1)?.input, longer: [...entries, ...added] };
}

export function undo(entries: readonly Entry[], id: string): Entry[] {
  if (!entries.some((entry) => entry.id === id)) throw noAnswer(id);
  return entries.map((entry) => (entry.id === id ? { ...entry, answer: null } : entry));
}
