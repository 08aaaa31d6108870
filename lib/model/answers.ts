import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { type Path, Problem, quote } from "../problem.ts";
import { SLIDER } from "../sliders/coupling.ts";
import { TRADEOFF_METHODS } from "../sliders/tradeoffs.ts";
import type { Catalog } from "./catalog.ts";
import { type Context, contextSchema } from "./context.ts";
import type { Weights } from "./definition.ts";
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
    z.strictObject({
      ...shared,
      type: z.literal("slider"),
      attribute: z.string(),
      to: z.number().min(SLIDER.lowest).max(SLIDER.highest),
      items: listOf(optionSchema, 0, LIMITS.items)
        .optional()
        .describe("Those being compared. Without it, the catalog."),
      method: z.enum(TRADEOFF_METHODS).optional(),
    }),
    z.strictObject({ id, type: z.literal("slider-reset") }),
  ])
  .meta({ id: "Answer" });

/** An answer as a client sends it. */
export type AnswerInput = z.infer<typeof answerSchema>;

export type SliderInput = Extract<AnswerInput, { type: "slider" }>;
type ComparisonInput = Exclude<AnswerInput, { type: "slider" | "slider-reset" }>;

interface Logged {
  readonly id: string;
  readonly context?: Context;
}

export interface SliderMove extends Logged {
  readonly type: "slider";
  readonly attribute: string;
  readonly to: number;
  readonly delta: number;
  /** Where the move left every slider. */
  readonly positions: Readonly<Record<string, number>>;
  /** Each slider's weights at position 50, which say what its better end was. */
  readonly shapes: Weights;
}

/** An answer as the log keeps it. It holds its own values, so the catalog may change freely. */
export type Answer =
  | SliderMove
  | (Logged &
      (
        | {
            readonly type: "choice";
            readonly options: SeenOption[];
            readonly chosen: number | null;
            readonly noneOffered?: boolean;
          }
        | { readonly type: "tie" | "skip" | "ranking"; readonly options: SeenOption[] }
        | { readonly type: "critique"; readonly before: SeenOption; readonly after: SeenOption }
        | { readonly type: "slider-reset" }
      ));

/** Empty for an answer that compares nothing. */
export function shownOptions(answer: Answer): readonly SeenOption[] {
  if (answer.type === "critique") return [answer.before, answer.after];
  return "options" in answer ? answer.options : [];
}

/** Checks a comparison against the model, and copies in the values of the items that it names. */
export function resolveComparison(
  catalog: Catalog,
  input: ComparisonInput & { id: string },
  path: Path,
): Answer {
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
