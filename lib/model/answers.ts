import type { Context } from "./context.ts";
import type { Weights } from "./definition.ts";
import type { Model } from "./model.ts";
import { optionFactors, type SeenOption } from "./options.ts";
import type { Factors } from "./values.ts";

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
        | {
            readonly type: "critique";
            readonly before: SeenOption;
            readonly after: SeenOption;
            readonly layout?: string;
            readonly node?: string;
          }
        | { readonly type: "slider-reset" }
      ));

const encoded = new WeakMap<
  Answer,
  { encodings: Model["encodings"]; factors: readonly Factors[] }
>();

/** The factors of `shownOptions`. Learning and asking both want them, so they are worked out once. */
export function shownFactors(model: Model, answer: Answer): readonly Factors[] {
  const known = encoded.get(answer);
  if (known?.encodings === model.encodings) return known.factors;
  const factors = shownOptions(answer).map((option) =>
    optionFactors(model, option, answer.context),
  );
  encoded.set(answer, { encodings: model.encodings, factors });
  return factors;
}

/** Empty for an answer that compares nothing. */
export function shownOptions(answer: Answer): readonly SeenOption[] {
  if (answer.type === "critique") return [answer.before, answer.after];
  return "options" in answer ? answer.options : [];
}
