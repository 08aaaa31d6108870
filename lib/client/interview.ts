// Which question comes next. A question's `ahead` tells that at the tap, before the answer has arrived.
import type { Answer, Question } from "./types.ts";

type Known = Question | null | undefined;

interface Tap extends Pick<Question, "context"> {
  readonly type: string;
  readonly item?: unknown;
  readonly options?: unknown[];
  readonly chosen?: number | null;
}

/** What a plain tap holds. Anything more, such as a strength, could change what follows. */
const PLAIN = ["id", "type", "context", "options", "chosen", "item"];

/** Whatever the order of its names. */
function contextText({ context = {} }: Pick<Question, "context">): string {
  return JSON.stringify(Object.entries(context).sort());
}

/** Whether the option is the one that was shown, given by its id or in full. */
function isShown(option: unknown, shown: Question["options"][number]): boolean {
  const { id = option, values } = Object(option);
  return values
    ? JSON.stringify(values) === JSON.stringify(shown.values) && (shown.id ?? option) === id
    : id === shown.id;
}

/** Undefined unless the answer is exactly one of those that `ahead` was worked out for. */
function foresee(question: Known, answer: Answer): Known {
  const { type, item, options = [item], chosen, context } = answer as Tap;
  const isForeseen =
    question &&
    Object.entries(answer).every(([name, value]) => value === undefined || PLAIN.includes(name)) &&
    contextText({ context }) === contextText(question) &&
    options?.length === question.options.length &&
    question.options.every((shown, index) => isShown(options[index], shown));
  if (!isForeseen) return undefined;
  return question.ahead?.[type === "choice" ? (chosen ?? -1) : ["like", "dislike"].indexOf(type)];
}

export interface Interview {
  /** The service is about to give the next question. If this answer is the cause, it may be foreseen. */
  expect(coming: Promise<Known>, answer?: Answer): void;
  /** Nothing, if the service has to be asked. */
  next(): Promise<Known>;
}

export function createInterview(): Interview {
  /** As the service gave it, with its `ahead`. */
  let served: Promise<Known> = Promise.resolve(undefined);
  let next = served;
  return {
    expect(coming, answer) {
      const foreseen = served.then((question) => answer && foresee(question, answer));
      const settled = coming.catch(() => null);
      served = settled;
      next = answer ? foreseen.then((question) => question ?? settled) : settled;
      // What was foreseen stands only while the answer is queued.
      settled.then((question) => {
        if (served === settled && question !== undefined) next = settled;
      });
    },
    next: () => next,
  };
}
