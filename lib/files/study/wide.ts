// A study with one row for each task, as one with a row for each option.
import { Problem, quote, quoteList } from "../../problem.ts";
import { plainCode } from "../cells/numbers.ts";
import { parseBoolean } from "../cells/words.ts";
import type { StudyOptions } from "../options.ts";
import { ProblemLog } from "../problems.ts";
import { type Column, nameColumns, wordsOf } from "../table/names.ts";
import { splitEntries, type Table } from "../table/table.ts";
import { findGrids, type Grid, isPlace, itemStem } from "./grid.ts";
import { hasLoser, type Keys } from "./keys.ts";

const MOST_MARKS = 64;
/** Of rows. The rest may be ties. */
const NAMING_SHARE = 0.9;

/** A grid, with the label that each mark in the column of choices stands for. */
interface Layout extends Grid {
  readonly marks: ReadonlyMap<string, string>;
  /** Whether marks count the options, and do not name them as `bus` and `choice2` do. */
  readonly isCounted: boolean;
}

function withMarks(grid: Grid, marks: readonly string[]): Layout {
  const { labels } = grid;
  const named = marks.flatMap((mark) => {
    const words = wordsOf(mark);
    const label = labels.includes(words) ? words : (words.split(" ").at(-1) ?? "");
    const isNamed = labels.includes(label) && !/^(?:tie|both)/i.test(mark);
    return isNamed ? [[mark, label] as const] : [];
  });
  const last = Math.max(...marks.map(Number).filter(Number.isInteger));
  const first = marks.includes("0") && last === labels.length - 1 && !labels.includes("0") ? 0 : 1;
  if (named.length > 0 && first === 1) return { ...grid, marks: new Map(named), isCounted: false };
  const counted = labels.map((label, place) => [`${place + first}`, label] as const);
  return {
    ...grid,
    marks: new Map(counted.filter(([mark]) => marks.includes(mark))),
    isCounted: true,
  };
}

/** The first different marks, or undefined where a task has several rows. */
function sampleMarks(
  table: Table,
  { chosen, worst, respondent, task }: Keys,
): string[] | undefined {
  const marks = new Set<string>();
  let [previous, repeats] = ["", false];
  table.forEachRow(({ cells }) => {
    for (const column of [chosen, worst]) {
      if (column && marks.size < MOST_MARKS) marks.add(plainCode(cells[column.index]));
    }
    const key = task ? `${respondent && cells[respondent.index]}\0${cells[task.index]}` : "";
    repeats ||= key !== "" && key === previous;
    previous = key;
  });
  return repeats ? undefined : [...marks];
}

/** Whether the marks are the ids of the items in their rows, which may look like places. */
function namesItems(table: Table, grid: Grid, { chosen }: Keys): boolean {
  const items = [...(grid.stems.get(itemStem(grid) ?? "")?.values() ?? [])];
  if (!chosen || items.length === 0) return false;
  let [rows, naming] = [0, 0];
  table.forEachRow(({ cells }) => {
    if (!/\d/.test(cells[chosen.index])) return;
    rows++;
    if (items.some(({ index }) => cells[index] === cells[chosen.index])) naming++;
  });
  return naming > rows * NAMING_SHARE;
}

/** 0 where the headers only happen to form a grid, as `brand_1` and `brand_2` of one option do. */
function meritOf(layout: Layout, marks: readonly string[], keys: Keys): number {
  const { labels, stems } = layout;
  const isPlaced = labels.every(isPlace);
  if (!keys.chosen) {
    return Number(
      labels.includes("loser") ||
        ["chosen", "choice", "selected", "rank"].some((stem) => stems.has(stem)),
    );
  }
  const areTicks = marks.every((mark) => !mark || parseBoolean(mark) !== undefined);
  const isLone = stems.size < 2 && !stems.has("") && !keys.task;
  if (areTicks && (keys.item || !isPlaced || isLone)) return 0;
  return (layout.marks.size / labels.length) * (layout.isCounted ? 1 : 2) + 2 * Number(isPlaced);
}

function unpivot(table: Table, layout: Layout, keys: Keys, isRenamed: boolean): Table {
  const { labels, stems, marks } = layout;
  const owns = [...stems.values()];
  const gridded = new Set(owns.flatMap((own) => labels.map((label) => own.get(label))));
  const shared = table.columns.filter((column) => !gridded.has(column));
  const isDuel = labels.includes("loser");
  const headers = [
    "option",
    ...[...stems.keys()].map((stem) => (stem === itemStem(layout) ? "item" : stem)),
    ...shared.map((column) => (column === keys.chosen && isRenamed ? "chosen" : column.header)),
    ...(isDuel ? ["chosen"] : []),
  ];
  const units = [undefined, ...owns.map((own) => [...own.values()][0].unit)];
  const heading = { header: { number: 0, cells: headers }, units, lastRow: 0 };
  const toLabel = (column: Column, text: string): string =>
    column === keys.chosen || column === keys.worst ? (marks.get(plainCode(text)) ?? text) : text;
  const forEachRow: Table["forEachRow"] = (visit, log) =>
    table.forEachRow(({ number, cells }) => {
      const same = shared.map((column) => toLabel(column, cells[column.index]));
      if (isDuel) same.push("winner");
      for (const label of labels) {
        const own = owns.map((each) => cells[each.get(label)?.index ?? -1] ?? "");
        visit({ number, cells: [label, ...own, ...same] });
      }
    }, log);
  return { ...table, columns: nameColumns(heading, new ProblemLog()), forEachRow };
}

/** The table as it is, unless its headers repeat for each option and its tasks take one row each. */
export function toLong(table: Table, found: Keys, options: StudyOptions, log: ProblemLog): Table {
  if (found.option && found.option.words !== "mode" && found.chosen) return table;
  // A wide file may head the choice by what is chosen, such as "mode".
  const keys = {
    ...found,
    chosen: hasLoser(table) ? undefined : (found.chosen ?? found.option),
    option: undefined,
  };
  const marks = found.rating && found.item ? undefined : sampleMarks(table, keys);
  if (!marks) return table;
  const taken = [keys.respondent, keys.task, keys.chosen, keys.worst];
  const free = table.columns.filter((column) => !taken.includes(column));
  const stated = splitEntries(table, options.labels).map(wordsOf);
  const grids = findGrids(free, [...stated, ...marks.map(wordsOf)])
    .filter(({ labels }) => stated.every((each) => labels.includes(each)))
    .map((grid) => (stated.length > 0 ? { ...grid, labels: [...new Set(stated)] } : grid));
  if (stated.length > 0 && grids.length === 0) {
    throw new Problem("invalid", "must each start or end the headers of one option", ["labels"]);
  }
  const merit = (layout: Layout): number => stated.length || meritOf(layout, marks, keys);
  const [best] = grids.map((grid) => withMarks(grid, marks)).sort((a, b) => merit(b) - merit(a));
  if (!best || merit(best) === 0) return table;

  const layout = namesItems(table, best, keys) ? { ...best, marks: new Map() } : best;
  const meanings = [...layout.marks].map(([mark, label]) => `${mark} as ${quote(label)}`);
  const counted = layout.isCounted && meanings.length > 0 ? `, and ${meanings.join(", ")}` : "";
  const detail = `each row was read as a task with the options ${quoteList(layout.labels)}${counted}`;
  if (stated.length === 0)
    log.add("note", {}, `${detail}; to change them or their order, set "labels"`);
  return unpivot(table, layout, keys, !found.chosen);
}
