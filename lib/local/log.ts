// A user's log, as a value. Each change gives a new one, so one that is refused leaves no trace.
import { stringify } from "safe-stable-stringify";
import { z } from "zod";
import { withId } from "../client/transport.ts";
import { digest } from "../files/digest.ts";
import type { AnswerInput } from "../ingest/input.ts";
import type { Sent } from "../ingest/resolve.ts";
import type { Answer } from "../model/answers.ts";
import { contextSchema } from "../model/context.ts";
import { weightsSchema } from "../model/definition.ts";
import { wholeOptionSchema } from "../model/options.ts";
import { valuesSchema } from "../model/values.ts";
import { Problem, quote } from "../problem.ts";
import { check, copy } from "./json.ts";
import type { answersRequest } from "./requests.ts";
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
): { entries: Entry[]; inputs: AnswerInput[] } {
  const inputs = [body].flat().map(withId) as AnswerInput[];
  const taken = new Map(entries.map(({ id, fingerprint }) => [id, fingerprint]));
  const fresh = inputs.flatMap((input, index) => {
    const [earlier, fingerprint] = [taken.get(input.id), digest(stringify(input))];
    if (earlier === fingerprint) return [];
    if (earlier !== undefined) {
      const detail = `${quote(input.id)} belongs to a different answer; give each answer its own id`;
      throw new Problem("conflict", detail, ["id"]);
    }
    taken.set(input.id, fingerprint);
    return { input, fingerprint, path: Array.isArray(body) ? [index] : [] };
  });
  const added = copy(resolve(fresh)).map((answer, index) => ({
    id: answer.id,
    fingerprint: fresh[index].fingerprint,
    answer,
  }));
  return { entries: [...entries, ...added], inputs };
}

export function undo(entries: readonly Entry[], id: string): Entry[] {
  if (!entries.some((entry) => entry.id === id))
    throw new Problem("not-found", `This user has no answer ${quote(id)}.`);
  return entries.map((entry) => (entry.id === id ? { ...entry, answer: null } : entry));
}
