import type { VNode } from "preact";
import type { Learner } from "../api/learner.ts";
import { listLayouts } from "../api/project.ts";
import { useQuery } from "../api/query.ts";
import { History } from "../ask/history.tsx";
import { useInterview } from "../ask/interview.ts";
import { Questions } from "../ask/questions.tsx";
import { useSolution, WhatMatters } from "../ask/solution.tsx";
import { go, route } from "../shell/route.ts";
import { toWords } from "../text/names.ts";
import { ContextPicker } from "../ui/context-picker.tsx";
import { Segments, Select } from "../ui/fields.tsx";
import { Heading, Panel } from "../ui/panel.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Canvas } from "./canvas.tsx";
import { useLayout } from "./load.ts";

const MODES = { critique: "Critique", questions: "Questions" };

interface Props {
  readonly learner: Learner;
  readonly id: string;
}

function LayoutQuestions({ learner, id }: Props): VNode {
  const interview = useInterview(learner, { layouts: [id], context: learner.context });
  return (
    <Panel title="Would you rather">
      <Questions learner={learner} interview={interview} />
    </Panel>
  );
}

/** The rendering stays in view during questions, and can be corrected between any two of them. */
function Workbench({ learner, id, asks }: Props & { asks: boolean }): VNode {
  const layout = useLayout(learner.model.id, id);
  const solution = useSolution(learner, learner.context);
  return (
    <div class={asks ? "columns even" : "columns"}>
      <div class="first">
        <Loaded query={layout} rows={8}>
          {(data) => <Canvas learner={learner} layout={data} />}
        </Loaded>
      </div>
      <div class="side">
        {asks && <LayoutQuestions learner={learner} id={id} />}
        <WhatMatters learner={learner} solution={solution} context={learner.context} />
      </div>
      <History learner={learner} contradicted={solution.data?.contradicted} />
    </div>
  );
}

export function LayoutsView({ learner }: { learner: Learner }): VNode {
  const mode = learner.kept<keyof typeof MODES>("layouts", "critique");
  const listed = useQuery(() => listLayouts(learner.model.id), []);
  const ids = listed.data ?? [];
  const last = learner.kept("layout", "");
  const id = ids.find((each) => each === (route.value.layout ?? last.peek())) ?? ids.at(0);
  if (id) last.value = id;
  const tools = id && (
    <>
      <ContextPicker learner={learner} />
      <Select
        label="Layout"
        options={ids.map((each) => [each, toWords(each)])}
        value={id}
        onChange={(layout) => go({ layout, model: learner.model.id })}
      />
      <Segments
        label="How to teach"
        options={MODES}
        value={mode.value}
        onChange={(to) => (mode.value = to)}
      />
    </>
  );
  const reference = (
    <a class="button" href="/docs/">
      Read the API reference
    </a>
  );
  return (
    <>
      <Heading
        title="Layouts"
        note="The best screen that fits, for this user. Correct it or answer questions, in any order."
        tools={tools}
      />
      <Loaded query={listed} rows={8}>
        {() =>
          id ? (
            <Workbench key={id} learner={learner} id={id} asks={mode.value === "questions"} />
          ) : (
            <div class="panel">
              <Empty icon="layouts" title="No layouts in this model" action={reference}>
                A layout is a tree of choices under a screen size, such as which widget shows each
                control. Put one through the API, or pick another model above.
              </Empty>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
