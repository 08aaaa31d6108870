import type { VNode } from "preact";
import type { State } from "../../../lib/client/index.ts";
import { formatCount, formatPercent, toLength } from "../text/numbers.ts";

/** The API's default for a model's `doneAt`. */
const DONE_AT = 0.95;

const REASONS: Record<NonNullable<State["doneBecause"]>, string> = {
  confident: "Done: confident of the best",
  skipping: "Done: too many skips",
  "asked-enough": "Done: asked enough",
  "nothing-left": "Done: nothing left to ask",
};

export function Progress({ state, doneAt = DONE_AT }: { state?: State; doneAt?: number }): VNode {
  // Rounded down, or it could read as the goal while it is still short of it.
  const confidence = Math.floor(100 * Math.max(0, state?.confidence ?? 0)) / 100;
  return (
    <div class={state?.done ? "progress done" : "progress"}>
      <p aria-live="polite">
        <span class={state ? undefined : "unknown"}>
          <b>{formatPercent(confidence)}</b> confident after{" "}
          {formatCount(state?.answers ?? 0, "answer")}
        </span>
        <span class="goal">
          {state?.doneBecause ? REASONS[state.doneBecause] : `Done at ${formatPercent(doneAt)}`}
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
