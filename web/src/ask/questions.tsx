import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { Icon } from "../ui/icon.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Cards } from "./cards.tsx";
import type { Interview } from "./interview.ts";
import { useShortcuts } from "./shortcuts.ts";

export function Questions({
  learner,
  interview,
}: {
  learner: Learner;
  interview: Interview;
}): VNode {
  const { question, isBusy, reply, undo } = interview;
  const [first, second] = [() => reply(0), () => reply(1)];
  const [tie, skip] = [() => reply("tie"), () => reply("skip")];
  useShortcuts({
    1: first,
    2: second,
    arrowleft: first,
    arrowright: second,
    t: tie,
    s: skip,
    u: undo,
  });
  return (
    <div class="questions" aria-busy={isBusy}>
      <Loaded query={question} rows={8}>
        {(asked) =>
          asked ? (
            <Cards learner={learner} asked={asked} onChoose={reply} />
          ) : (
            <Empty icon="check" title="Nothing left to ask">
              No pair of options would teach Rather any more about this user. Undo an answer, or
              name another user above.
            </Empty>
          )
        }
      </Loaded>
      <div class="row verdicts">
        <button type="button" class="button" disabled={!question.data} onClick={tie}>
          About the same <kbd>T</kbd>
        </button>
        <button type="button" class="button" disabled={!question.data} onClick={skip}>
          Skip <kbd>S</kbd>
        </button>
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
