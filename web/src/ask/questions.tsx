import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { Icon } from "../ui/icon.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Cards } from "./cards.tsx";
import { type Interview, STARS, type Verdict } from "./interview.ts";
import { useShortcuts } from "./shortcuts.ts";
import { RateCard, SwipeCard } from "./single.tsx";

export const MODES = { choose: "Pick", swipe: "Swipe", rate: "Rate" };
export type Mode = keyof typeof MODES;

/** The service asks no more after this many in a row. */
const MOST_SKIPS = 30;

function keysOf(mode: Mode, count: number): Record<string, Verdict> {
  const numbered = (length: number, verdictAt: (place: number) => Verdict): object =>
    Object.fromEntries(Array.from({ length }, (_, place) => [place + 1, verdictAt(place)]));
  if (count > 1)
    return {
      ...numbered(count, (place) => place),
      ...(count === 2 && { arrowleft: 0, arrowright: 1 }),
      t: "tie",
    };
  if (mode === "rate") return { ...numbered(STARS, (place) => ({ stars: place + 1 })) };
  return { 1: "dislike", 2: "like", arrowleft: "dislike", arrowright: "like" };
}

function Ended({ learner, isFiltered }: { learner: Learner; isFiltered?: boolean }): VNode {
  const log = learner.log.value;
  const skips = log.length - 1 - log.findLastIndex(({ type }) => type !== "skip");
  const [title, reason] =
    skips >= MOST_SKIPS
      ? ["Stopped after many skips", `Rather stops asking after ${MOST_SKIPS} skips in a row.`]
      : isFiltered
        ? ["Nothing left in this filter", "Too few items match, or all have been asked about."]
        : ["Nothing left to ask", "Every question that could teach Rather more has been asked."];
  return (
    <Empty icon="check" title={title}>
      {reason} {isFiltered ? "Widen the filter" : "Undo an answer"}, or name another user above.
    </Empty>
  );
}

interface Props {
  readonly learner: Learner;
  readonly interview: Interview;
  readonly mode?: Mode;
  readonly isFiltered?: boolean;
}

export function Questions({ learner, interview, mode = "choose", isFiltered }: Props): VNode {
  const { question, reply, undo } = interview;
  const count = question.data?.options.length ?? 2;
  const keys = Object.entries({ ...keysOf(mode, count), s: "skip" as const });
  useShortcuts({
    ...Object.fromEntries(keys.map(([key, verdict]) => [key, () => reply(verdict)])),
    u: undo,
  });
  const Shown = count > 1 ? Cards : mode === "rate" ? RateCard : SwipeCard;
  const verdictButton = (verdict: Verdict, label: string, key: string): VNode => (
    <button type="button" class="button" disabled={!question.data} onClick={() => reply(verdict)}>
      {label} <kbd>{key}</kbd>
    </button>
  );
  return (
    <div class="questions" aria-busy={question.isLoading}>
      <Loaded query={question} rows={8}>
        {(asked) =>
          asked ? (
            <Shown learner={learner} asked={asked} onChoose={reply} />
          ) : (
            <Ended learner={learner} isFiltered={isFiltered} />
          )
        }
      </Loaded>
      <div class="row verdicts">
        {count > 1 && verdictButton("tie", "About the same", "T")}
        {verdictButton("skip", "Skip", "S")}
        <button
          type="button"
          class="button quiet"
          disabled={learner.log.value.length === 0}
          onClick={undo}
        >
          <Icon name="undo" /> Undo <kbd>U</kbd>
        </button>
      </div>
    </div>
  );
}
