import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/query.ts";
import { requests } from "../code/requests.ts";
import { Snippet } from "../code/snippet.tsx";
import { linkTo } from "../shell/route.ts";
import { formatCount, formatNumber } from "../text/numbers.ts";
import { Heading, Panel } from "../ui/panel.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { beginDraft, type Draft, endDraft, keptDraft, loadFile } from "./draft.ts";
import { DropZone } from "./drop-zone.tsx";
import type { Plan, Report } from "./plan.ts";
import { countRows, Review } from "./review.tsx";

interface Outcome {
  readonly plan: Plan;
  readonly report: Report;
}

function describe({ plan: { model }, report }: Outcome): [title: string, detail: string] {
  const { answers, created, updated = 0, deleted = 0 } = report;
  const whole = `Imported ${countRows(report)}`;
  if (answers === undefined && updated + deleted > 0)
    return [
      whole,
      `In “${model}”: ${formatNumber(created)} new, ${formatNumber(updated)} replaced and ${formatNumber(deleted)} deleted.`,
    ];
  if (answers === undefined || answers === created)
    return [whole, `They are in the model “${model}”.`];
  return [
    created === 0 ? "Nothing new to import" : `Imported ${formatCount(created, "new answer")}`,
    `“${model}” already had ${formatCount(answers - created, "answer")} of this file. None was stored or billed again.`,
  ];
}

function Imported({ outcome, onAgain }: { outcome: Outcome; onAgain: () => void }): VNode {
  const { kind, model, begun } = outcome.plan;
  const isCatalog = kind === "catalog";
  const [title, detail] = describe(outcome);
  const at = requests.value.findIndex(({ input }) => input.csv);
  const sent = requests.value.slice(at, at + (begun === model ? 2 : 1));
  const next = (
    <>
      <a class="button primary" href={linkTo({ view: isCatalog ? "ask" : "insights", model })}>
        {isCatalog ? "Start answering" : "See the population"}
      </a>
      <button type="button" class="button" onClick={onAgain}>
        Import another
      </button>
    </>
  );
  return (
    <>
      <div class="panel" role="status">
        <Empty icon="check" title={title} action={next}>
          {detail}
        </Empty>
      </div>
      <Panel
        title="The same, from your own code"
        note="Set RATHER_KEY to your key before you run it."
      >
        {sent.toReversed().map((request) => (
          <Snippet key={request} request={request} />
        ))}
      </Panel>
    </>
  );
}

function Resumed({ draft, onDone }: { draft: Draft; onDone: (outcome: Outcome) => void }): VNode {
  return (
    <Loaded query={useQuery(() => loadFile(draft), [])} rows={8}>
      {(file) =>
        file ? (
          <Review
            file={file}
            plan={draft.plan}
            onPlan={(plan) => (keptDraft().value = { ...draft, plan })}
            onImported={(plan, report) => {
              endDraft();
              onDone({ plan, report });
            }}
          />
        ) : (
          <Notice kind="warn" action={{ label: "Choose a file", run: endDraft }}>
            {draft.name} was too large to keep through a reload.
          </Notice>
        )
      }
    </Loaded>
  );
}

export function YourDataView(): VNode {
  const [outcome, setOutcome] = useState<Outcome>();
  const draft = keptDraft().value;
  return (
    <>
      <Heading title="Your data" note="Turn a spreadsheet into a model, and start answering." />
      {outcome ? (
        <Imported outcome={outcome} onAgain={() => setOutcome(undefined)} />
      ) : draft ? (
        <Resumed draft={draft} onDone={setOutcome} />
      ) : (
        <DropZone onFile={beginDraft} />
      )}
    </>
  );
}
