// What an evaluation adds to a population fit, and what it and segments take alone.
import { readPanel } from "../../lib/evaluate/panel.ts";
import { findSegments } from "../../lib/evaluate/segments.ts";
import { createModel } from "../../lib/index.ts";
import { fitPopulation } from "../../lib/learn/population/refit.ts";
import { readContents } from "../../lib/local/contents.ts";
import { readLog, standingAnswers } from "../../lib/local/log.ts";
import { evaluationOf } from "../../lib/stages/evaluation.ts";
import { percent, printTable } from "../report.ts";
import { loadStudies, logsOf } from "./real.ts";
import type { Settings } from "./simulated.ts";

/** Of the processor, which other programs disturb less than the clock. */
function seconds(): number {
  return process.cpuUsage().user / 1e6;
}

export async function reportCosts({ studies }: Settings): Promise<void> {
  const rows: unknown[][] = [];
  for (const { name, attributes, histories } of loadStudies(studies)) {
    const { own } = readContents({ attributes }, {});
    const users = logsOf(createModel({ attributes }), histories).map((log, at, { length }) => ({
      answers: standingAnswers(readLog(log)),
      place: at / length,
    }));
    let [added, scored] = [0, 0];
    const start = seconds();
    await fitPopulation(
      own,
      () => users,
      null,
      (panel, tested) => {
        const before = seconds();
        scored = evaluationOf(panel, tested).users;
        added = seconds() - before;
      },
    );
    const fitted = seconds();
    const alone = evaluationOf(await readPanel(own, () => users));
    const evaluated = seconds();
    const { segments } = findSegments(await readPanel(own, () => users));
    const fit = fitted - start - added;
    rows.push([
      name,
      users.length,
      fit.toFixed(2),
      `${percent(added / fit)} (${scored})`,
      `${(evaluated - fitted).toFixed(1)} (${alone.users})`,
      `${(seconds() - evaluated).toFixed(1)} (${segments.length})`,
    ]);
  }
  printTable(
    "Seconds of processor time",
    [
      "Study",
      "Users",
      "Fit",
      "Added by its evaluation (users)",
      "Evaluation alone (users)",
      "Segments (found)",
    ],
    rows,
  );
}
