// The run of questions: what to show now, and what each reply to it sends.
import { useRef, useState } from "preact/hooks";
import type { Answer, Context, FollowUp, Question } from "../../../lib/client/index.ts";
import type { Shown } from "../api/answers.ts";
import type { Learner } from "../api/learner.ts";
import { type Query, useQuery } from "../api/query.ts";
import { USER } from "../api/routes.ts";
import { call } from "../api/session.ts";
import { useAction } from "../ui/toast.tsx";

/** The place of the chosen option, or why there is none. */
export type Verdict = number | "tie" | "skip";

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
  readonly isBusy: boolean;
  readonly reply: (verdict: Verdict) => void;
  readonly undo: () => void;
}

/** The service keeps no `meta`, and a rendering in one would swamp the copied code. */
export function toAnswer(shown: readonly Shown[], verdict: Verdict): Answer {
  const options = shown.map(({ meta, ...option }) => option);
  return typeof verdict === "number"
    ? { type: "choice", options, chosen: verdict }
    : { type: verdict, options };
}

/** Without `layouts` the model picks what to ask about, and without `context` they take turns. */
export function useInterview(
  learner: Learner,
  request: { layouts?: string[]; context?: Context },
): Interview {
  const changes = learner.changes.value;
  const [run, isSending] = useAction();
  const [followUp, setFollowUp] = useState<{ asked: Asked; changes: number }>();
  const answered = useRef<Asked>(null);
  const next = useQuery(async (): Promise<Question | null> => {
    const isPlain = !request.layouts && !learner.context.value;
    if (isPlain && learner.nextQuestion !== undefined) return learner.nextQuestion;
    const { question } = await call(`POST ${USER}/question`, { path: learner.path, body: request });
    if (question?.context && !request.context)
      learner.context.value = question.context as Record<string, string>;
    return question;
  }, [changes, request]);
  // Any other change, such as an undo, takes away the answer that it follows.
  const question: Query<Asked | null> =
    followUp?.changes === changes
      ? { data: followUp.asked, isLoading: false, reload: next.reload }
      : next;
  const isBusy = isSending || question.isLoading;

  async function send(asked: Asked, verdict: Verdict): Promise<void> {
    await learner.answer(toAnswer(asked.options, verdict), asked.context);
    answered.current = asked;
    if (!asked.followUp || verdict === "skip") return;
    const { layout, context } = asked;
    setFollowUp({ asked: { layout, context, ...asked.followUp }, changes: learner.changes.value });
  }

  return {
    question,
    isBusy,
    reply(verdict) {
      const asked = question.data;
      // A key can repeat before the page has drawn the next question.
      if (asked && !isBusy && asked !== answered.current) run(() => send(asked, verdict));
    },
    undo() {
      const last = learner.log.value.at(-1);
      if (last) run(() => learner.undo(last.id));
    },
  };
}
