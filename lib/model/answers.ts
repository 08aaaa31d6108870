import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { type Path, Problem, quote } from "../problem.ts";
import type { Catalog } from "./catalog.ts";
import { type Context, checkContext, contextSchema } from "./context.ts";
import { idSchema, listOf } from "./fields.ts";
import { optionSchema } from "./items.ts";
import { resolveOption, type SeenOption } from "./options.ts";

const id = idSchema
  .optional()
  .describe("Makes a retry safe. The server makes one if it is missing.");
const options = listOf(optionSchema, 2, LIMITS.options);

const shared = { id, context: contextSchema };

export const answerSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      ...shared,
      type: z.literal("choice"),
      options,
      chosen: z.int().min(0).nullable().describe('Counts from 0. Null is "none of these".'),
      noneOffered: z
        .boolean()
        .optional()
        .describe(
          'Whether "none of these" was on offer. By default, true if the user ever took it.',
        ),
    }),
    z.strictObject({ ...shared, type: z.literal("tie"), options }),
    z.strictObject({ ...shared, type: z.literal("skip"), options }),
    z.strictObject({
      ...shared,
      type: z.literal("ranking"),
      options: options.describe("Best first."),
    }),
    z.strictObject({
      ...shared,
      type: z.literal("critique"),
      before: optionSchema,
      after: optionSchema,
    }),
  ])
  .meta({ id: "Answer" });

/** An answer as a client sends it. */
export type AnswerInput = z.infer<typeof answerSchema>;

/** An answer as the log keeps it. It holds its own values, so the catalog may change freely. */
export type Answer = { readonly id: string; readonly context?: Context } & (
  | {
      readonly type: "choice";
      readonly options: SeenOption[];
      readonly chosen: number | null;
      readonly noneOffered?: boolean;
    }
  | { readonly type: "tie" | "skip" | "ranking"; readonly options: SeenOption[] }
  | { readonly type: "critique"; readonly before: SeenOption; readonly after: SeenOption }
);

export function shownOptions(answer: Answer): readonly SeenOption[] {
  return answer.type === "critique" ? [answer.before, answer.after] : answer.options;
}

/** Checks an answer against the model, and copies in the values of the items that it names. */
export function resolveAnswer(
  catalog: Catalog,
  input: AnswerInput & { id: string },
  path: Path = [],
): Answer {
  checkContext(catalog.model.contexts, input.context, [...path, "context"]);
  if (input.type === "critique") {
    if (typeof input.after === "string" && input.after === input.before) {
      throw new Problem("invalid", "is the same item as before", [...path, "after"]);
    }
    const before = resolveOption(catalog, input.before, [...path, "before"]);
    return { ...input, before, after: resolveOption(catalog, input.after, [...path, "after"]) };
  }
  const count = input.options.length;
  if (input.type === "choice" && (input.chosen ?? 0) >= count) {
    const detail = `is ${input.chosen}, but counts from 0; with ${count} options, use 0 to ${count - 1}`;
    throw new Problem("invalid", detail, [...path, "chosen"]);
  }
  const resolved = input.options.map((option, index) => {
    const optionPath = [...path, "options", index];
    if (input.options.indexOf(option) < index) {
      throw new Problem("invalid", `${quote(option)} is listed twice; list it once`, optionPath);
    }
    return resolveOption(catalog, option, optionPath);
  });
  return { ...input, options: resolved };
}
