import type { VNode } from "preact";
import { Heading } from "../ui/panel.tsx";
import { KeysPanel } from "./keys.tsx";
import { ModelsPanel } from "./models.tsx";
import { UsagePanel } from "./usage.tsx";

export function ProjectView(): VNode {
  return (
    <>
      <Heading title="Project" note="Its models, its keys and what it has used." />
      <div class="columns">
        <div class="first">
          <UsagePanel />
        </div>
        <div class="side">
          <KeysPanel />
        </div>
        <ModelsPanel />
      </div>
    </>
  );
}
