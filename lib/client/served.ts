// The options of the latest questions, as they were served. An answer that carries them says what the
// user saw, and still holds when an item or the model has changed since.
import type { Answer, InlineOption, Question } from "./types.ts";

/** Each question's options, newest first. */
export type Served = readonly InlineOption[][];

/** Twice the most that one request gives. */
const QUESTIONS = 50;

/** An answer names an option by its id, as `{id}`, or in full. */
type Named = string | Partial<InlineOption>;

function idOf(option: Named): string | undefined {
  return typeof option === "string" ? option : option.id;
}

export function remember(before: Served = [], questions: readonly (Question | null)[]): Served {
  const added = questions.flatMap((question) =>
    question ? [question.options.map(({ meta, ...option }) => option)] : [],
  );
  return [...added, ...before].slice(0, QUESTIONS);
}

/** Undefined unless the answer names, by bare ids, the options of a question that was served. */
export function withServedValues(answer: Answer, served: Served = []): Answer | undefined {
  const { item, options: named = [item] } = answer as { item?: Named; options?: Named[] };
  if (!Array.isArray(named) || named.some((option) => (option as InlineOption)?.values ?? !option))
    return undefined;
  for (const shown of served) {
    const options = named.map((option) => shown.find(({ id }) => id === idOf(option as Named)));
    if (options.length === shown.length && options.every(Boolean))
      return { ...answer, ...(item ? { item: options[0] } : { options }) } as Answer;
  }
  return undefined;
}
