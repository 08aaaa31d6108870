import type { VNode } from "preact";
import type { Model } from "../../../lib/client/index.ts";
import { Heading } from "../ui/panel.tsx";
import { KeysPanel } from "./keys.tsx";
import { ModelsPanel } from "./models.tsx";
import { PopulationPanel } from "./population.tsx";
import { UsagePanel } from "./usage.tsx";

export function ProjectView({ model }: { model?: Model }): VNode {
  return (
    <>
      <Heading title="Project" note="Its models, its keys and what it has used." />
      <div class="columns">
        <div class="first">
          <UsagePanel />
        </div>
        <div class="side">
          {model && <PopulationPanel key={model.id} model={model.id} />}
          <KeysPanel />
        </div>
        <ModelsPanel />
      </div>
    </>
  );
}
