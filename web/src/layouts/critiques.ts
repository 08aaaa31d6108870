// Corrections to one layout. Each is an answer, and also holds its widget in place, as SUPPLE does.
import { useState } from "preact/hooks";
import type { FollowUp, LayoutNode, Size } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { toAnswer, type Verdict } from "../ask/interview.ts";
import { useAction } from "../ui/toast.tsx";

export interface Pin {
  readonly node: LayoutNode;
  readonly option: string;
  /** Undoing this answer lets go of the pin. */
  readonly answer: string;
}

export interface Critiques {
  readonly pins: readonly Pin[];
  readonly followUp?: FollowUp;
  readonly correct: (node: LayoutNode, from: string, to: string) => void;
  /** With no verdict, the follow-up is put away unanswered. */
  readonly settle: (verdict?: Verdict) => void;
  readonly release: (pin: Pin) => void;
}

export function toChoices(pins: readonly Pin[]): Record<string, string> {
  return Object.fromEntries(pins.map(({ node, option }) => [node.id, option]));
}

export function useCritiques(learner: Learner, layout: string, screen: Size): Critiques {
  const [made, setMade] = useState<readonly Pin[]>([]);
  const [followUp, setFollowUp] = useState<FollowUp>();
  const [run] = useAction();
  const pins = made.filter(({ answer }) => learner.log.value.some(({ id }) => id === answer));

  async function correct(node: LayoutNode, from: string, to: string): Promise<void> {
    const others = pins.filter(
      (pin) => pin.node !== node && !(node.group && pin.node.group === node.group),
    );
    const seen = { layout, screen, pins: toChoices(others) };
    const reply = await learner.answer({ type: "critique", node: node.id, from, to, ...seen });
    setMade([...others, { node, option: to, answer: reply.ids[0] }]);
    setFollowUp(reply.followUp);
  }

  async function settle(verdict?: Verdict): Promise<void> {
    setFollowUp(undefined);
    if (!followUp || verdict === undefined) return;
    // The first screen is the one without the change, so choosing it takes the change back.
    if (verdict === 0) setMade(made.slice(0, -1));
    await learner.answer(toAnswer(followUp.options, verdict), followUp.context);
  }

  return {
    pins,
    followUp,
    correct: (...change) => run(() => correct(...change)),
    settle: (verdict) => run(() => settle(verdict)),
    release: (pin) => setMade(made.filter((each) => each !== pin)),
  };
}
