import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { ImportLink } from "../shell/no-model.tsx";
import { sourceOf } from "../shell/subject.ts";
import { ContextPicker } from "../ui/context-picker.tsx";
import { Check, Segments } from "../ui/fields.tsx";
import { Heading } from "../ui/panel.tsx";
import { Empty } from "../ui/states.tsx";
import { type Condition, Filter, toWhere } from "./filter.tsx";
import { History } from "./history.tsx";
import { useInterview } from "./interview.ts";
import { Progress } from "./progress.tsx";
import { MODES, type Mode, Questions } from "./questions.tsx";
import { Ranking } from "./ranking.tsx";
import { LearnedCurves, useSolution, WhatMatters } from "./solution.tsx";

const SIZES: Record<string, string> = { 2: "2 cards", 3: "3", 4: "4", 5: "5" };
const NOTES: Record<Mode, string> = {
  choose: "Pick one, and watch Rather learn why.",
  swipe: "Swipe right if you like it, and left if you do not.",
  rate: "Give it stars, and watch Rather learn why.",
};

interface Settings {
  readonly mode: Mode;
  readonly size: string;
  readonly takesTurns: boolean;
  readonly conditions: readonly Condition[];
}

const FIRST: Settings = { mode: "choose", size: "2", takesTurns: true, conditions: [] };

export function AskView({ learner }: { learner: Learner }): VNode {
  const { model, log } = learner;
  const settings = learner.kept("ask", FIRST);
  const set = (change: Partial<Settings>): void => {
    settings.value = { ...settings.value, ...change };
  };
  const { mode, size, takesTurns } = settings.value;
  const isOfLayouts = sourceOf(model) === "layouts";
  // The model may have lost an attribute since.
  const conditions = settings.value.conditions.filter(({ name }) =>
    model.attributes.some((attribute) => attribute.name === name),
  );
  const where = toWhere(conditions);
  const context = takesTurns ? undefined : learner.context;
  const interview = useInterview(learner, { size: mode === "choose" ? +size : 1, where, context });
  const solution = useSolution(learner, context);
  const isBare =
    model.itemCount === 0 && log.value.length === 0 && !where && interview.question.data === null;
  const modes = (
    <Segments
      label="How to answer"
      options={MODES}
      value={mode}
      onChange={(mode) => set({ mode })}
    />
  );
  return (
    <>
      <Heading title="Would you rather" note={NOTES[mode]} />
      <div class="columns">
        <div class="panel first">
          {!isOfLayouts && !isBare && (
            <div class="row">
              {modes}
              {mode === "choose" && (
                <Segments
                  label="Options in a question"
                  options={SIZES}
                  value={size}
                  onChange={(size) => set({ size })}
                />
              )}
              {model.attributes.length > 0 && (
                <Filter
                  attributes={model.attributes}
                  conditions={conditions}
                  onChange={(conditions) => set({ conditions })}
                />
              )}
            </div>
          )}
          {learner.context && (
            <div class="row">
              <ContextPicker learner={learner} onPick={() => set({ takesTurns: false })} />
              <Check
                label="Take turns"
                value={takesTurns}
                onChange={(takesTurns) => set({ takesTurns })}
              />
            </div>
          )}
          {isBare ? (
            <Empty icon="data" title="Nothing to ask about yet" action={<ImportLink />}>
              Questions compare a model's items or its layouts' controls, or are made from its
              ranges. This one has none of those.
            </Empty>
          ) : (
            <>
              <Progress learner={learner} standing={interview.standing} />
              <Questions learner={learner} interview={interview} mode={mode} isFiltered={!!where} />
            </>
          )}
        </div>
        <div class="side">
          {model.itemCount > 0 && <Ranking learner={learner} where={where} />}
          <WhatMatters learner={learner} solution={solution} context={context} />
        </div>
        <div class="stack">
          <LearnedCurves learner={learner} solution={solution} />
          <History learner={learner} contradicted={solution.data?.contradicted} />
        </div>
      </div>
    </>
  );
}
