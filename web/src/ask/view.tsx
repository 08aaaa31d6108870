import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Learner } from "../api/learner.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { ContextPicker } from "../ui/context-picker.tsx";
import { Heading } from "../ui/panel.tsx";
import { Empty } from "../ui/states.tsx";
import { History } from "./history.tsx";
import { useInterview } from "./interview.ts";
import { Progress } from "./progress.tsx";
import { Questions } from "./questions.tsx";
import { Ranking } from "./ranking.tsx";
import { useSolution, WhatMatters } from "./solution.tsx";

export function AskView({ learner }: { learner: Learner }): VNode {
  const { model, context, log } = learner;
  const [takesTurns, setTakesTurns] = useState(true);
  const interview = useInterview(learner, { context: takesTurns ? undefined : context.value });
  const solution = useSolution(learner);
  const isBare =
    model.itemCount === 0 && log.value.length === 0 && interview.question.data === null;
  return (
    <>
      <Heading title="Would you rather" note="Pick one, and watch Rather learn why." />
      <div class="columns">
        <div class="panel first">
          {context.value && (
            <div class="row">
              <ContextPicker learner={learner} onPick={() => setTakesTurns(false)} />
              <label class="check">
                <input
                  type="checkbox"
                  checked={takesTurns}
                  onChange={() => setTakesTurns(!takesTurns)}
                />
                Take turns
              </label>
            </div>
          )}
          {isBare ? (
            <Empty icon="data" title="Nothing to ask about yet" action={<ImportLink />}>
              Questions compare a model's items or its layouts' controls, and this one has no pair
              to compare.
            </Empty>
          ) : (
            <>
              <Progress state={solution.data} doneAt={model.doneAt} />
              <Questions learner={learner} interview={interview} />
            </>
          )}
        </div>
        <div class="side">
          {model.itemCount > 0 && <Ranking learner={learner} />}
          <WhatMatters solution={solution} />
        </div>
        <History learner={learner} contradicted={solution.data?.contradicted} />
      </div>
    </>
  );
}
