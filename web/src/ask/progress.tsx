import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { formatCount, formatPercent, toLength } from "../text/numbers.ts";
import type { Standing } from "./interview.ts";

/** The API's default for a model's `doneAt`. */
export const DONE_AT = 0.95;

const REASONS: Record<NonNullable<Standing["doneBecause"]>, string> = {
  confident: "Done: confident of the best",
  skipping: "Done: too many skips",
  "asked-enough": "Done: asked enough",
  "nothing-left": "Done: nothing left to ask",
};

export function Progress({ learner, standing }: { learner: Learner; standing?: Standing }): VNode {
  const { doneAt = DONE_AT } = learner.model;
  // Rounded down, or it could read as the goal while it is still short of it.
  const confidence = Math.floor(100 * Math.max(0, standing?.confidence ?? 0)) / 100;
  return (
    <div class={standing?.done ? "progress done" : "progress"}>
      <p aria-live="polite">
        <span class={standing ? undefined : "unknown"}>
          <b>{formatPercent(confidence)}</b> confident after{" "}
          {formatCount(learner.log.value.length, "answer")}
        </span>
        <span class="goal">
          {standing?.doneBecause
            ? REASONS[standing.doneBecause]
            : `Done at ${formatPercent(doneAt)}`}
        </span>
      </p>
      <div
        class="track"
        role="progressbar"
        aria-label="Confidence"
        aria-valuenow={Math.round(confidence * 100)}
      >
        <span class="fill" style={{ width: toLength(confidence) }} />
        <span class="tick" style={{ left: toLength(doneAt) }} />
      </div>
    </div>
  );
}
