import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { loadModels } from "../api/project.ts";
import { useQuery } from "../api/query.ts";
import { formatCount, formatNumber, formatPercent } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { Loaded } from "../ui/states.tsx";
import { useAction } from "../ui/toast.tsx";
import { Advice, Preview } from "./advice.tsx";
import { Columns } from "./columns.tsx";
import { endDraft } from "./draft.ts";
import { checkFile, importFile, isNew, type Plan, type Report, revise } from "./plan.ts";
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
  readonly plan: Plan;
  readonly onPlan: (plan: Plan) => void;
  readonly onImported: (plan: Plan, report: Report) => void;
}

export function Review({ file, plan, onPlan, onImported }: Props): VNode {
  const [share, setShare] = useState(0);
  const [run, isImporting] = useAction();
  const check = useQuery(
    () => checkFile(file, plan, setShare),
    [plan.kind, plan.model, plan.options],
  );
  const current = check.isLoading || check.error ? undefined : check.data;
  const revised = current && revise(file.name, plan, current);
  useLayoutEffect(() => revised && onPlan(revised));
  const checked = revised ? undefined : current;

  async function start(report: Report): Promise<void> {
    // A model of this name may have been made elsewhere since the check, and must not be replaced.
    const wasNew = isNew(plan);
    await loadModels();
    if (wasNew !== isNew(plan)) return check.reload();
    const begun = wasNew ? { ...plan, begun: plan.model } : plan;
    onPlan(begun);
    onImported(begun, await importFile(file, begun, report, setShare));
  }

  const tools = (
    <div class="row">
      <button type="button" class="button" disabled={isImporting} onClick={endDraft}>
        Another file
      </button>
      <button
        type="button"
        class="button primary"
        disabled={isImporting || checked?.problemCounts?.error !== 0}
        onClick={() => checked && run(() => start(checked))}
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
        <fieldset class="stack" disabled={isImporting}>
          <Settings
            plan={plan}
            headers={check.data?.columns?.map(({ header }) => header) ?? []}
            hasTrouble={!check.isLoading && Boolean(check.error || checked?.problemCounts?.error)}
            onChange={onPlan}
          />
          {checked && <Advice fileName={file.name} plan={plan} report={checked} onPlan={onPlan} />}
        </fieldset>
        {(check.isLoading || isImporting) && (
          <Transfer share={share} then={isImporting ? "Storing the rows" : "Checking every row"} />
        )}
      </Panel>
      <Loaded query={check} rows={6}>
        {(report) => (
          <fieldset class="stack" disabled={isImporting}>
            {Boolean(report.problemCounts?.error) && <Problems report={report} />}
            <Preview report={report} />
            <Columns report={report} plan={plan} onPlan={onPlan} />
            {!report.problemCounts?.error && <Problems report={report} />}
          </fieldset>
        )}
      </Loaded>
    </>
  );
}
