// A study's rows, gathered into tasks, and the choice made in each.
import { LIMITS } from "../../limits.ts";
import { quote } from "../../problem.ts";
import { isBlank } from "../cells/gaps.ts";
import { parseBoolean, wordKey } from "../cells/words.ts";
import type { Reading } from "../columns/reader.ts";
import type { ProblemLog } from "../problems.ts";
import { labelOf } from "../table/names.ts";
import type { Keys } from "./keys.ts";

/** One row: an option that a respondent saw. */
export interface Shown {
  readonly row: number;
  readonly user: string;
  readonly task: string;
  readonly option: string;
  readonly item: string | undefined;
  readonly mark: string;
  readonly digest: string;
  readonly reading: Reading;
}

/** Task 2 comes before task 10, and "Q2" before "Q10". */
const collator = new Intl.Collator("en", { numeric: true });

function compare(left: string, right: string): number {
  if (left === right) return 0;
  return collator.compare(left, right) || (left < right ? -1 : 1);
}

/** In the order of respondents, tasks and options. Without an option column, that of the file. */
export function gatherTasks(rows: readonly Shown[]): Shown[][] {
  const tasks: Shown[][] = [];
  const sorted = rows.toSorted(
    (a, b) => compare(a.user, b.user) || compare(a.task, b.task) || compare(a.option, b.option),
  );
  let start = 0;
  sorted.forEach(({ user, task }, index) => {
    const next = sorted[index + 1];
    if (next?.user === user && next.task === task) return;
    tasks.push(sorted.slice(start, index + 1));
    start = index + 1;
  });
  return tasks;
}

function parseMark(mark: string): boolean | undefined {
  if (isBlank(mark)) return false;
  return wordKey(mark) === "x" || parseBoolean(mark);
}

/** Some tools repeat the chosen option's number on every row of its task. Most tasks must show it. */
function namesOptions(tasks: readonly Shown[][]): boolean {
  const naming = tasks.filter(
    (task) =>
      task.every(({ mark }) => mark === task[0].mark) &&
      task.some(({ mark, option, item }) => mark !== "" && (mark === option || mark === item)),
  );
  return naming.length > tasks.length / 2 && naming.some(([{ mark }]) => !parseMark(mark));
}

/** The reader gives the chosen option's place in its task, or tells `log` why there is none. */
export function createChoiceReader(
  tasks: readonly Shown[][],
  keys: Keys,
  log: ProblemLog,
): (task: readonly Shown[]) => number | undefined {
  const isChosen = namesOptions(tasks)
    ? ({ mark, option, item }: Shown) => mark === option || mark === item
    : ({ mark }: Shown) => parseMark(mark);
  const column = labelOf(keys.chosen);

  return (task) => {
    const refuse = ({ row }: Shown, fault: string): undefined => {
      const which = `task ${quote(task[0].task)} of respondent ${quote(task[0].user)}`;
      log.add("error", { row }, `${which} ${fault}`);
    };
    if (task.length < 2) return refuse(task[0], "has one option; add the others, or delete it");
    const repeat = task.find(({ option }, index) => option && option === task[index - 1]?.option);
    if (repeat) return refuse(repeat, `has option ${quote(repeat.option)} twice; delete one`);
    if (task.length > LIMITS.options) {
      return refuse(task[0], `has ${task.length} options; keep at most ${LIMITS.options}`);
    }
    const unclear = task.find((shown) => isChosen(shown) === undefined);
    if (unclear) {
      const detail = "is neither yes nor no; write 1 for the chosen option and 0 for the rest";
      log.add("error", { row: unclear.row, column, value: unclear.mark }, detail);
      return undefined;
    }
    const [chosen, another] = task.filter(isChosen);
    if (!chosen) return refuse(task[0], `has no chosen option; mark one in ${quote(column)}`);
    if (another) return refuse(another, `already has its choice in row ${chosen.row}; mark one`);
    return task.indexOf(chosen);
  };
}
