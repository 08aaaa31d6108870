// The shapes of what a question shows and the log keeps, which the API's types leave open.
import type { Answer, Context, InlineOption, WholeOption } from "../../../lib/client/index.ts";

export type Shown = InlineOption | WholeOption;

export type Logged = { readonly id: string; readonly context?: Context } & (
  | { readonly type: "choice" | "click"; readonly options: Shown[]; readonly chosen: number | null }
  | { readonly type: "tie" | "skip" | "ranking"; readonly options: Shown[] }
  | { readonly type: "like" | "dislike"; readonly item: Shown }
  | {
      readonly type: "rating";
      readonly item: Shown;
      readonly value: number;
      readonly scale: number[];
    }
  | {
      readonly type: "critique";
      readonly before: Shown;
      readonly after: Shown;
      readonly node?: string;
    }
  | { readonly type: "slider"; readonly attribute: string; readonly to: number }
  | { readonly type: "slider-reset" }
);

export const TITLES: Record<Answer["type"], string> = {
  choice: "Choose an option",
  tie: "Call it a tie",
  skip: "Skip a question",
  ranking: "Put options in order",
  critique: "Correct a control",
  like: "Like an item",
  dislike: "Dislike an item",
  rating: "Rate an item",
  click: "Click an item",
  slider: "Move a slider",
  "slider-reset": "Reset the sliders",
};

/** The `next` of an answer that no question follows, so that none is worked out ahead. */
export const NOT_AHEAD = { ahead: false };

/** `randomUUID` is missing from a page that is served over plain HTTP. */
export function newAnswerId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** As the log will have it. */
export function toLogged(answer: Answer): Logged {
  if (answer.type !== "critique") return answer as Logged;
  const [before, after] = [answer.from, answer.to].map((id) => ({ id, values: {} }));
  return { ...answer, before, after } as Logged;
}

export function optionsOf(answer: Logged): Shown[] {
  if (answer.type === "critique") return [answer.before, answer.after];
  if ("item" in answer) return [answer.item];
  return "options" in answer ? answer.options : [];
}
