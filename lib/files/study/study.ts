import type { Attribute } from "../../attributes/index.ts";
import { oneLine } from "../cells/words.ts";
import { checkCoverage } from "../columns/match.ts";
import {
  type ColumnReport,
  type FileModel,
  openSheet,
  planAttributes,
  type Role,
  reportColumns,
  type Sheet,
} from "../columns/plan.ts";
import { type Proposal, withRange } from "../columns/propose.ts";
import { type Binding, createRowReader } from "../columns/reader.ts";
import { readId } from "../ids.ts";
import type { StudyOptions } from "../options.ts";
import type { Findings } from "../problems.ts";
import type { Column } from "../table/names.ts";
import { createRowDigest } from "../table/table.ts";
import { createAnswerMaker, type StudyAnswer } from "./answers.ts";
import { findKeys, type Keys } from "./keys.ts";
import { gatherTasks, type Shown } from "./tasks.ts";

export interface Respondent {
  readonly user: string;
  /** In the order of their tasks. */
  readonly answers: StudyAnswer[];
}

export interface StudyFile extends Findings {
  /** The model's, or those proposed. None are proposed for a study of item ids alone. */
  readonly attributes: Attribute[];
  /** Fit to be stored only if there is no error. */
  readonly respondents: Respondent[];
  readonly columns: ColumnReport[];
}

function readRows(
  { table, log }: Sheet,
  keys: Keys,
  bindings: readonly Binding[],
  options: StudyOptions,
): Shown[] {
  const read = createRowReader(bindings, options.decimal, log);
  const digestOf = createRowDigest(table);
  const rows: Shown[] = [];
  table.forEachRow((row) => {
    const user = readId(row, keys.respondent, log, options.userPrefix);
    const task = readId(row, keys.task, log);
    const item = keys.item && readId(row, keys.item, log);
    const option = keys.option ? oneLine(row.cells[keys.option.index]) : "";
    const mark = oneLine(row.cells[keys.chosen.index]);
    const reading = read(row);
    if (user === undefined || task === undefined) return;
    rows.push({ row: row.number, user, task, option, item, mark, digest: digestOf(row), reading });
  });
  return rows;
}

/** What all the options of every task share, such as the respondent's age, cancels out of a score. */
function dropShared({ bindings, reasons }: Proposal, tasks: readonly Shown[][]): Proposal {
  const differs = ({ attribute: { name } }: Binding): boolean =>
    tasks.some((task) =>
      task.some((each) => each.reading.values[name] !== task[0].reading.values[name]),
    );
  const kept = bindings.filter(differs);
  for (const binding of bindings) {
    if (!kept.includes(binding)) reasons.set(binding.survey, "never differs within a task");
  }
  return { bindings: kept, reasons };
}

/**
 * Reads a choice study with one row for each option shown, against `model` or against attributes
 * that it proposes. Like `readCatalog`, it lists bad rows and does not throw for them.
 */
export function readStudy(
  bytes: Uint8Array,
  options: StudyOptions = {},
  model?: FileModel,
): StudyFile {
  const sheet = openSheet(bytes, options);
  const { table, log } = sheet;
  const keys = findKeys(table, options, model);
  const contexts = (model?.contexts ?? []).map(
    ({ name, values }): Attribute => ({ name, type: "category", values }),
  );
  const wanted = model && [...model.attributes, ...contexts];
  const read = planAttributes(sheet, Object.values(keys), options, wanted);
  const rows = readRows(sheet, keys, read.bindings, options);
  const tasks = gatherTasks(rows);
  const plan = model ? read : dropShared(read, tasks);

  const shown = plan.bindings
    .map(({ attribute }) => attribute)
    .filter((a) => !contexts.includes(a));
  const isByItem = keys.item !== undefined && shown.length === 0;
  if (wanted) checkCoverage(isByItem ? contexts : wanted, plan.bindings, table.columns, log);
  if (!isByItem && shown.length === 0) {
    log.add("error", {}, 'no column describes the options; add attributes, or set "item"');
  }

  const readings = rows.map(({ reading }) => reading);
  const attributes = model ? [...model.attributes] : shown.map((each) => withRange(each, readings));
  const toAnswer = createAnswerMaker({ tasks, keys, shown, contexts, study: options.study }, log);
  const respondents: Respondent[] = [];
  for (const task of tasks) {
    const answer = toAnswer(task);
    if (!answer) continue;
    const last = respondents.at(-1);
    if (last?.user === task[0].user) last.answers.push(answer);
    else respondents.push({ user: task[0].user, answers: [answer] });
  }

  const roles = new Map<Column | undefined, Role>(
    Object.entries(keys).map(([key, column]) => [column, key as Role]),
  );
  for (const { attribute, survey } of plan.bindings) {
    if (contexts.includes(attribute)) roles.set(survey.column, "context");
  }
  const columns = reportColumns(sheet, plan, roles, "ignored");
  return { attributes, respondents, columns, ...log.findings() };
}
