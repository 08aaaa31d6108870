import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useQuery } from "../api/query.ts";
import { formatCount, formatNumber, formatPercent } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { useAction } from "../ui/toast.tsx";
import { Columns } from "./columns.tsx";
import { checkFile, type Directions, importFile, nameFor, type Plan, type Report } from "./plan.ts";
import { Problems } from "./problems.tsx";
import { Settings } from "./settings.tsx";

export function countRows({ rows = 0, answers, users = 0 }: Report): string {
  if (answers === undefined) return formatCount(rows, "item");
  return `${formatCount(answers, "answer")} from ${formatCount(users, "user")}`;
}

/** The service says nothing until it has read the whole file, so that part has no measure. */
function Transfer({ share, then }: { share: number; then: string }): VNode {
  const text = share < 1 ? `Uploading, ${formatPercent(share)}` : then;
  return (
    <div class="transfer">
      {text}
      <progress key={share < 1} aria-label={text} {...(share < 1 && { value: share })} />
    </div>
  );
}

interface Props {
  readonly file: File;
  readonly onCancel: () => void;
  readonly onImported: (plan: Plan, report: Report) => void;
}

export function Review({ file, onCancel, onImported }: Props): VNode {
  const [plan, setPlan] = useState<Plan>({ kind: "catalog", model: nameFor(file), options: {} });
  const [directions, setDirections] = useState<Directions>(new Map());
  const [share, setShare] = useState(0);
  const [run, isImporting] = useAction();
  const check = useQuery(() => checkFile(file, plan, setShare), [plan]);
  const checked = check.isLoading || check.error ? undefined : check.data;
  const tools = (
    <div class="row">
      <button type="button" class="button" disabled={isImporting} onClick={onCancel}>
        Another file
      </button>
      <button
        type="button"
        class="button primary"
        disabled={isImporting || checked?.problemCounts?.error !== 0}
        onClick={() =>
          run(async () => onImported(plan, await importFile(file, plan, directions, setShare)))
        }
      >
        Import {checked && countRows(checked)}
      </button>
    </div>
  );
  return (
    <>
      <Panel
        title={file.name}
        note={`${formatNumber(Math.ceil(file.size / 1024))} KiB`}
        tools={tools}
      >
        <fieldset disabled={isImporting}>
          <Settings plan={plan} onChange={setPlan} />
        </fieldset>
        {(check.isLoading || isImporting) && (
          <Transfer share={share} then={isImporting ? "Storing the rows" : "Checking every row"} />
        )}
      </Panel>
      <Loaded query={check} rows={6}>
        {(report) => (
          <fieldset class="stack" disabled={isImporting}>
            <Columns
              report={report}
              plan={plan}
              directions={directions}
              onPlan={setPlan}
              onDirections={setDirections}
            />
            <Problems report={report} />
          </fieldset>
        )}
      </Loaded>
    </>
  );
}
