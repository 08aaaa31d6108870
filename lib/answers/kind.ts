// What a kind of answer provides. Learning sees only its evidence.
import { z } from "zod";
import type { Layout } from "../layout/layout.ts";
import { contextSchema } from "../model/context.ts";
import type { Features } from "../model/features.ts";
import { idSchema, listOf } from "../model/fields.ts";
import type { Slots } from "../model/model.ts";
import {
  type OptionContents,
  resolveOption,
  type SeenOption,
  type ShownOption,
  seenOptionSchema,
  shownOptionSchema,
} from "../model/options.ts";
import { type Path, Problem, quote } from "../problem.ts";
import type { Move, SliderMove } from "../sliders/moves.ts";

export const sentFields = {
  id: idSchema.optional().describe("Makes a retry safe. The server makes one if it is missing."),
  context: contextSchema,
};

export const loggedFields = { id: z.string(), context: contextSchema };

export function sentOptions(fewest: number, most: number) {
  return listOf(shownOptionSchema, fewest, most);
}

export const loggedOptions = z.array(seenOptionSchema).min(1);

/** For a kind with `options` and the place of the one that was `chosen`. */
export const choosesAnOption = z.superRefine<{ options: unknown[]; chosen: number | null }>(
  ({ options: { length }, chosen }, context) => {
    if ((chosen ?? 0) < length) return;
    const message = `is ${chosen}, but counts from 0; with ${length} options, use 0 to ${length - 1}`;
    context.addIssue({ code: "custom", message, path: ["chosen"] });
  },
);

/** What an answer is read against. */
export interface Setting extends OptionContents {
  readonly layouts: ReadonlyMap<string, Layout>;
  /** Makes a move on the user's sliders, as the answers before it leave them. */
  moveSlider(move: Move, path: Path): SliderMove;
}

export function resolveOptions<Input extends { options: ShownOption[] }>(
  input: Input,
  setting: OptionContents,
  path: Path,
): Omit<Input, "options"> & { options: SeenOption[] } {
  const options = input.options.map((option, index) => {
    const place = [...path, "options", index];
    if (input.options.indexOf(option) < index)
      throw new Problem("invalid", `${quote(option)} is listed twice; list it once`, place);
    return resolveOption(setting, option, place);
  });
  return { ...input, options };
}

/** Says that the score of `better`, less that of `worse`, plus `spreads`, is above zero or near it. */
export interface Evidence {
  /**
   * A "pick" is a preference that shares its winner with the other picks of its answer. A "tie"
   * says near zero. A "scale" says only that a measurement was made in units of the user's spread.
   */
  readonly kind: "prefer" | "pick" | "tie" | "scale";
  readonly better: Features;
  readonly worse: Features;
  /** In units of the user's spread, which is how far their top rating lies above a middling one. */
  readonly spreads?: number;
  /** How many times noisier it is than a choice. */
  readonly vagueness?: number;
  /** The chance that the user weighed the two at all. */
  readonly attention?: number;
}

/** What a kind makes its evidence from. */
export interface Shown {
  /** Of the answer's `options`. */
  readonly options: readonly Features[];
  /** An average item, raised by one of the user's own weights. */
  average(slot: keyof Slots): Features;
  /** Whether the user has ever picked "none of these". */
  readonly knowsNone: boolean;
}

export interface AnswerKind<Sent extends z.ZodType, Logged extends z.ZodType> {
  /** As a client sends it. */
  readonly sent: Sent;
  /** As the log keeps it. It holds its own values, so the catalog may change freely. */
  readonly logged: Logged;
  /** Checks it against the model. */
  resolve(input: z.infer<Sent> & { id: string }, setting: Setting, path: Path): z.infer<Logged>;
  /** What the user was shown. */
  options(answer: z.infer<Logged>): readonly SeenOption[];
  evidence(answer: z.infer<Logged>, shown: Shown): Evidence[];
}

export function answerKind<Sent extends z.ZodType, Logged extends z.ZodType>(
  kind: AnswerKind<Sent, Logged>,
): AnswerKind<Sent, Logged> {
  return kind;
}

/** Each option against the next. The rest of an order follows from its neighbours. */
export function neighbours(kind: Evidence["kind"], options: readonly Features[]): Evidence[] {
  return options.slice(1).map((worse, index) => ({ kind, better: options[index], worse }));
}
