// The shapes of what a question shows and the log keeps, which the API's types leave open.
import type { Context, InlineOption, WholeOption } from "../../../lib/client/index.ts";

export type Shown = InlineOption | WholeOption;

export type Logged = { readonly id: string; readonly context?: Context } & (
  | { readonly type: "choice"; readonly options: Shown[]; readonly chosen: number | null }
  | { readonly type: "tie" | "skip" | "ranking"; readonly options: Shown[] }
  | {
      readonly type: "critique";
      readonly before: Shown;
      readonly after: Shown;
      readonly node?: string;
    }
  | { readonly type: "slider"; readonly attribute: string; readonly to: number }
  | { readonly type: "slider-reset" }
);

export function optionsOf(answer: Logged): Shown[] {
  if (answer.type === "critique") return [answer.before, answer.after];
  return "options" in answer ? answer.options : [];
}
