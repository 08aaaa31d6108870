import type { VNode } from "preact";
import type { Model, ModelInput } from "../../../lib/client/index.ts";
import { changeModel } from "../api/project.ts";
import { DONE_AT } from "../ask/progress.tsx";
import { formatPercent } from "../text/numbers.ts";
import { Check, Segments, Select } from "../ui/fields.tsx";
import { Heading, Panel } from "../ui/panel.tsx";
import { attempt } from "../ui/toast.tsx";
import { AttributesPanel } from "./attributes.tsx";
import { ItemsPanel } from "./items.tsx";

const LEARNERS = { bayesian: "Bayesian", "max-margin": "Max-margin" };
const ABOUT = {
  bayesian: "Allows for slips, and usually needs fewer answers.",
  "max-margin": "The method of the ARNAULD paper: the weights that best separate the answers.",
};
const GOALS = [0.8, 0.9, DONE_AT, 0.99];

function LearningPanel({ model }: { model: Model }): VNode {
  const { learner = "bayesian", appeal = true, autoRefit = true, doneAt = DONE_AT } = model;
  const set = (fields: Partial<ModelInput>): Promise<void> =>
    attempt(changeModel(model.id, "Change how a model learns", () => fields));
  return (
    <Panel title="Learning" note="Every user is learned again from their answers.">
      <div class="setting">
        <Segments
          label="Learner"
          options={LEARNERS}
          value={learner}
          onChange={(learner) => set({ learner })}
        />
        <p>{ABOUT[learner]}</p>
      </div>
      <div class="setting">
        <Select
          label="Done at"
          options={[...new Set([...GOALS, doneAt])]
            .sort()
            .map((goal) => [String(goal), formatPercent(goal)])}
          value={String(doneAt)}
          onChange={(goal) => set({ doneAt: Number(goal) })}
        />
        <p>How sure of the best Rather must be to advise stopping.</p>
      </div>
      <div class="setting">
        <Check
          label="Items have their own appeal"
          value={appeal}
          onChange={(appeal) => set({ appeal })}
        />
        <p>An item can be liked for more than its attributes.</p>
      </div>
      <div class="setting">
        <Check
          label="Refit the population by itself"
          value={autoRefit}
          onChange={(autoRefit) => set({ autoRefit })}
        />
        <p>New users start from what earlier ones said.</p>
      </div>
    </Panel>
  );
}

export function ModelView({ model }: { model: Model }): VNode {
  return (
    <>
      <Heading
        title="Model"
        note={`What “${model.id}” knows of its items. A change is saved at once.`}
      />
      <div class="columns level">
        <AttributesPanel model={model} />
        <LearningPanel model={model} />
      </div>
      <ItemsPanel model={model} />
    </>
  );
}
