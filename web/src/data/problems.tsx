import type { VNode } from "preact";
import { toWords } from "../text/names.ts";
import { formatCount } from "../text/numbers.ts";
import { Panel } from "../ui/panel.tsx";
import { Table } from "../ui/table.tsx";
import type { Report } from "./plan.ts";

const BADGES = { error: "badge bad", gap: "badge warn", note: "badge" };

export function Problems({ report: { problems = [], problemCounts } }: { report: Report }): VNode {
  if (!problemCounts?.total)
    return <Panel title="Problem rows" note="None. Every row can be read." />;
  const counts = (["error", "gap", "note"] as const)
    .filter((severity) => problemCounts[severity] > 0)
    .map((severity) => formatCount(problemCounts[severity], severity));
  const listed =
    problems.length < problemCounts.total ? `, of which the first ${problems.length} are here` : "";
  const advice =
    problemCounts.error > 0 ? "Mend the errors to import." : "None of them stops the import.";
  const rows = problems.map(({ severity, row, column, message }, key) => ({
    key,
    cells: [
      <span key="severity" class={BADGES[severity]}>
        {toWords(severity)}
      </span>,
      row,
      column,
      // The message opens with its row and column, which have their own cells here.
      message.replace(/^row \d+(, column ".*?")?: /, ""),
    ],
  }));
  return (
    <Panel title="Problem rows" note={`${counts.join(", ")}${listed}. ${advice}`}>
      <Table title="Problems" headers={["Kind", "Row", "Column", "Problem"]} rows={rows} />
    </Panel>
  );
}
