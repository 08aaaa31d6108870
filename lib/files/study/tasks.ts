// A study's rows, gathered into tasks.

import { plainCode } from "../cells/numbers.ts";
import { oneLine, parseBoolean } from "../cells/words.ts";
import { createDateReader } from "../columns/number-reader.ts";
import { holdsDates } from "../columns/propose.ts";
import type { Reading } from "../columns/reader.ts";
import type { Sheet } from "../columns/sheet.ts";
import { readId } from "../ids.ts";
import type { StudyOptions } from "../options.ts";
import type { Column } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import { createRowDigest } from "../table/table.ts";
import type { Keys } from "./keys.ts";

/** One row: an option that a respondent saw. A key that the file lacks is empty. */
export interface Shown {
  readonly row: number;
  readonly user: string;
  readonly task: string;
  readonly option: string;
  readonly item: string;
  /** From the column `chosen`, `rank` or `rating`. */
  readonly mark: string;
  readonly worst: string;
  readonly digest: string;
  /** The indexes of the columns in which it is neither 0 nor empty, as characters. */
  readonly filled: string;
  /** A row that is not an ordinary option has no reading. */
  kind: "option" | "none" | "unavailable";
  reading?: Reading;
}

export interface Tasks {
  /** In the order of the table's rows. Undefined where the log was told of an error. */
  readonly rows: readonly (Shown | undefined)[];
  /** In the order of respondents, tasks and options. Without an option column, that of the file. */
  readonly tasks: readonly Shown[][];
  /** The indexes of the columns that differ within some task. */
  readonly varying: ReadonlySet<number>;
}

/** Task 2 comes before task 10, and "Q2" before "Q10". */
const collator = new Intl.Collator("en", { numeric: true });

function compare(left: string, right: string): number {
  if (left === right) return 0;
  return collator.compare(left, right) || (left < right ? -1 : 1);
}

/** With no column for it, a respondent's next task starts where an option comes again. */
function createTaskCounter(): (user: string, option: string) => string {
  const open = new Map<string, { count: number; seen: Set<string> }>();
  return (user, option) => {
    let task = open.get(user);
    if (!task || (option && task.seen.has(option))) {
      task = { count: (task?.count ?? 0) + 1, seen: new Set() };
      open.set(user, task);
    }
    task.seen.add(option);
    return `${task.count}`;
  };
}

const ZERO = /^(?:0(?:[.,]0+)?|NA|N\/A|-|)$/;

function filledColumns(cells: readonly string[]): string {
  const indexes = cells.map((_, index) => index).filter((index) => !ZERO.test(cells[index]));
  return String.fromCharCode(...indexes);
}

function flagOf({ cells }: Row, { available, none }: Keys): Shown["kind"] {
  if (available && parseBoolean(cells[available.index]) === false) return "unavailable";
  return none && parseBoolean(cells[none.index]) ? "none" : "option";
}

function toDayHours(text: string): string {
  return text.replace(
    /\b(\d{1,2})(:[\d:.]{2,12})\s?([ap])\.?m\b\.?/i,
    (_, hour: string, rest: string, half: string) =>
      `${(Number(hour) % 12) + (half.toLowerCase() === "p" ? 12 : 0)}${rest}`,
  );
}

/** Gives text that sorts in the order of time, which 1/2/2024 and 12/20/2023 do not. */
function createTimeReader(
  { table, surveys, log }: Sheet,
  { time }: Keys,
  { dates }: StudyOptions,
): (text: string) => string {
  if (!time || !holdsDates(surveys[time.index])) return (text) => text;
  const read = createDateReader(surveys[time.index], { dates, hasCommas: table.hasCommas }, log);
  return (text) => {
    const years = read(text);
    return typeof years === "number" ? `${years.toFixed(4)} ${text}` : text;
  };
}

function createShownReader(
  sheet: Sheet,
  keys: Keys,
  options: StudyOptions,
): (row: Row) => Shown | undefined {
  const { table, log } = sheet;
  const timeOf = createTimeReader(sheet, keys, options);
  const digestOf = createRowDigest(table);
  const countTask = createTaskCounter();
  return (row) => {
    const text = (column: Column | undefined): string =>
      column ? oneLine(row.cells[column.index]) : "";
    const [option, item] = [plainCode(text(keys.option)), text(keys.item)];
    const user = keys.respondent ? readId(row, keys.respondent, log, options.userPrefix) : "";
    if (user === undefined) return undefined;
    const counted = (): string =>
      keys.rating ? timeOf(toDayHours(text(keys.time))) : countTask(user, option || item);
    const task = keys.task ? readId(row, keys.task, log) : counted();
    if (task === undefined) return undefined;
    return {
      row: row.number,
      user,
      task,
      option,
      item,
      mark: plainCode(text(keys.chosen ?? keys.rank ?? keys.rating)),
      worst: plainCode(text(keys.worst)),
      digest: digestOf(row),
      filled: keys.rating ? "" : filledColumns(row.cells),
      kind: flagOf(row, keys),
    };
  };
}

/** Each rating is a task of its own. */
export function gatherTasks(sheet: Sheet, keys: Keys, options: StudyOptions): Tasks {
  const read = createShownReader(sheet, keys, options);
  const rows: (Shown | undefined)[] = [];
  const tasks: Shown[][] = [];
  // A task's first cells are kept joined, which takes a fraction of the memory.
  const open = new Map<string, { cells: string; task: Shown[] }>();
  const varying = new Set<number>();
  sheet.table.forEachRow((row) => {
    const shown = read(row);
    rows.push(shown);
    if (!shown) return;
    const key = `${shown.user}\0${shown.task}`;
    const first = open.get(key);
    if (!first) {
      const task = [shown];
      tasks.push(task);
      if (!keys.rating) open.set(key, { cells: row.cells.join("\0"), task });
      return;
    }
    first.task.push(shown);
    first.cells.split("\0").forEach((cell, index) => {
      if (cell !== row.cells[index]) varying.add(index);
    });
  });
  for (const task of tasks) task.sort((a, b) => compare(a.option, b.option));
  tasks.sort(([a], [b]) => compare(a.user, b.user) || compare(a.task, b.task));
  return { rows, tasks, varying };
}
