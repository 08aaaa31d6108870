import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { requests } from "../code/requests.ts";
import { Snippet } from "../code/snippet.tsx";
import { linkTo } from "../shell/route.ts";
import { Heading, Panel } from "../ui/panel.tsx";
import { Empty } from "../ui/states.tsx";
import { DropZone } from "./drop-zone.tsx";
import type { Plan, Report } from "./plan.ts";
import { countRows, Review } from "./review.tsx";

interface Outcome {
  readonly plan: Plan;
  readonly report: Report;
}

function Imported({ plan, report, onAgain }: Outcome & { onAgain: () => void }): VNode {
  const isCatalog = plan.kind === "catalog";
  const sent = requests.value.slice(0, requests.value.findIndex(({ input }) => input.csv) + 1);
  const next = (
    <>
      <a
        class="button primary"
        href={linkTo({ view: isCatalog ? "ask" : "project", model: plan.model })}
      >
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
        <Empty icon="check" title={`Imported ${countRows(report)}`} action={next}>
          They are in the model “{plan.model}”.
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

export function YourDataView(): VNode {
  const [file, setFile] = useState<File>();
  const [outcome, setOutcome] = useState<Outcome>();
  function restart(): void {
    setFile(undefined);
    setOutcome(undefined);
  }
  return (
    <>
      <Heading title="Your data" note="Turn a spreadsheet into a model, and start answering." />
      {outcome ? (
        <Imported {...outcome} onAgain={restart} />
      ) : file ? (
        <Review
          file={file}
          onCancel={restart}
          onImported={(plan, report) => setOutcome({ plan, report })}
        />
      ) : (
        <DropZone onFile={setFile} />
      )}
    </>
  );
}
