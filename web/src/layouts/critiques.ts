// Corrections to one layout. Each is an answer, which the service holds in place until it is undone.
import { useState } from "preact/hooks";
import type { FollowUp, LayoutNode, Size } from "../../../lib/client/index.ts";
import { NOT_AHEAD } from "../api/answers.ts";
import type { Learner } from "../api/learner.ts";
import { toAnswer, type Verdict } from "../ask/interview.ts";
import { useAction } from "../ui/toast.tsx";

interface Critiques {
  readonly followUp?: FollowUp;
  readonly correct: (node: LayoutNode, from: string, to: string) => void;
  /** With no verdict, the follow-up is put away unanswered. */
  readonly settle: (verdict?: Verdict) => void;
}

export function useCritiques(learner: Learner, layout: string, screen: Size): Critiques {
  const [followUp, setFollowUp] = useState<FollowUp>();
  const [run] = useAction();

  async function correct({ id: node }: LayoutNode, from: string, to: string): Promise<void> {
    const reply = await learner.answer({
      type: "critique",
      layout,
      screen,
      node,
      from,
      to,
      next: NOT_AHEAD,
    });
    setFollowUp(reply?.followUp);
  }

  async function settle(verdict?: Verdict): Promise<void> {
    setFollowUp(undefined);
    if (!followUp || verdict === undefined) return;
    await learner.answer(
      { ...toAnswer(followUp.options, verdict), next: NOT_AHEAD },
      followUp.context,
    );
  }

  return {
    followUp,
    correct: (...change) => run(() => correct(...change)),
    settle: (verdict) => run(() => settle(verdict)),
  };
}
