// The run of questions: what to show now, and what each reply to it sends.
import { useRef, useState } from "preact/hooks";
import type {
  Answer,
  Context,
  FollowUp,
  QuestionRequest,
  State,
} from "../../../lib/client/index.ts";
import { newAnswerId, type Shown } from "../api/answers.ts";
import type { Learner, Situation } from "../api/learner.ts";
import { type Query, useQuery } from "../api/query.ts";
import { watched } from "../api/session.ts";
import { sourceOf } from "../shell/subject.ts";
import { nameOf } from "../text/names.ts";
import { attempt } from "../ui/toast.tsx";

export const STARS = 5;

/** The place of the chosen option, a judgement of the only one, or why there is neither. */
export type Verdict = number | "tie" | "skip" | "like" | "dislike" | { readonly stars: number };
export type Standing = Pick<State, "confidence" | "done" | "doneBecause">;

export interface Asked {
  readonly options: Shown[];
  readonly differences: string[];
  readonly context?: Context;
  readonly layout?: string;
  readonly node?: string;
  /** Of two whole screens: the nodes that they differ in. */
  readonly nodes?: string[];
  readonly followUp?: FollowUp;
}

export interface Interview {
  readonly question: Query<Asked | null>;
  /** On what the questions are about: their filter and their context. */
  readonly standing?: Standing;
  readonly reply: (verdict: Verdict) => void;
  readonly undo: () => void;
}

interface Tap {
  readonly id: string;
  readonly asked: Asked;
  readonly verdict: Verdict;
  /** The request and the learner's step that it left. */
  readonly moment: string;
}

/** The service keeps no `meta`, and a rendering in one would swamp the copied code. */
export function toAnswer(shown: readonly Shown[], verdict: Verdict): Answer {
  const options = shown.map(({ meta, ...option }) => option);
  if (typeof verdict === "number") return { type: "choice", options, chosen: verdict };
  if (typeof verdict === "object")
    return { type: "rating", item: options[0], value: verdict.stars, scale: [1, STARS] };
  if (verdict === "tie" || verdict === "skip") return { type: verdict, options };
  return { type: verdict, item: options[0] };
}

/** Without `layouts` the model picks what to ask about, and without `context` they take turns. */
export function useInterview(learner: Learner, request: QuestionRequest): Interview {
  const takesTurns = Boolean(learner.context && !request.context);
  // A layout's questions are dear to work out, and only the service knows whose turn is next.
  const ahead = !takesTurns && !request.layouts && sourceOf(learner.model) !== "layouts";
  const now = (): string => JSON.stringify([request, learner.steps.value]);
  const [standing, setStanding] = useState<Standing>();
  const last = useRef<Tap>(null);

  const next = useQuery(async (): Promise<Asked | null> => {
    const tap = last.current?.moment === now() ? last.current : undefined;
    if (tap?.asked.followUp && tap.verdict !== "skip")
      return { layout: tap.asked.layout, context: tap.asked.context, ...tap.asked.followUp };
    if (tap && !takesTurns) return watched(learner.client.nextQuestion());
    await learner.settled();
    const { question, ...reply } = await watched(learner.client.question({ ...request, ahead }));
    if (takesTurns && question?.context) learner.context = question.context as Situation;
    setStanding(reply);
    return question;
  }, [now()]);

  // A question stays until its answer is saved, so that answering it again cannot count twice.
  const unsaved =
    learner.unsent.value && learner.log.value.at(-1)?.id === last.current?.id ? last.current : null;
  const question = unsaved ? { data: unsaved.asked, isLoading: false, reload: next.reload } : next;

  async function send(asked: Asked, verdict: Verdict): Promise<void> {
    if (JSON.stringify(unsaved?.verdict) === JSON.stringify(verdict)) return learner.resend();
    if (unsaved) attempt(learner.undo(unsaved.id));
    for (const option of asked.options)
      if (option.id && !asked.layout) learner.names.set(option.id, nameOf(option));
    const id = newAnswerId();
    const sent = learner.answer({ ...toAnswer(asked.options, verdict), id }, asked.context);
    last.current = { id, asked, verdict, moment: now() };
    const reply = await sent;
    if (reply && !takesTurns) setStanding(reply);
  }

  const drawnAt = now();
  return {
    question,
    standing,
    reply(verdict) {
      // A second key can come before the page has drawn the next question.
      if (question.data && !question.isLoading && !question.error && drawnAt === now())
        attempt(send(question.data, verdict));
    },
    undo() {
      const answer = learner.log.value.at(-1);
      if (answer) attempt(learner.undo(answer.id));
    },
  };
}
