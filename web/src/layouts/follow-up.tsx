// ARNAULD's Figure 2b, after a correction that cascades.
import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { Cards } from "../ask/cards.tsx";
import type { Asked, Verdict } from "../ask/interview.ts";
import { Dialog } from "../ui/dialog.tsx";

interface Props {
  readonly learner: Learner;
  readonly asked: Asked;
  readonly onSettle: (verdict?: Verdict) => void;
}

export function FollowUpDialog({ learner, asked, onSettle }: Props): VNode {
  return (
    <Dialog title="Would you rather" kind="wide" onClose={() => onSettle()}>
      <Cards learner={learner} asked={asked} onChoose={onSettle} />
      <div class="row">
        <button type="button" class="button" onClick={() => onSettle("tie")}>
          About the same
        </button>
        <button type="button" class="button" onClick={() => onSettle("skip")}>
          Skip
        </button>
      </div>
    </Dialog>
  );
}
