// The columns that say who saw what in which task.
import { Problem, quoteList } from "../../problem.ts";
import type { FileModel } from "../columns/plan.ts";
import type { StudyOptions } from "../options.ts";
import { type Column, labelOf, nameKey } from "../table/names.ts";
import { findColumn, type Table } from "../table/table.ts";

/** In order of preference. */
const SPELLINGS = {
  respondent: "respondent resp participant subject user person individual responseid caseid id",
  task: "task choicetask question qid set choiceset scenario situation obs observation chid choiceid",
  option: "option alt alternative concept profile position",
  chosen: "chosen choice selected picked response answer",
  item: "item sku productid",
};
const SUFFIXES = ["", "id", "no", "num", "number"];

type Key = keyof typeof SPELLINGS;

export interface Keys {
  readonly respondent: Column;
  readonly task: Column;
  readonly chosen: Column;
  readonly option: Column | undefined;
  readonly item: Column | undefined;
}

export function findKeys(table: Table, options: StudyOptions, model: FileModel | undefined): Keys {
  const named = (Object.keys(SPELLINGS) as Key[]).flatMap((key) => options[key] ?? []);
  const attributes = model?.attributes.map(({ name }) => name) ?? [];
  const { meta = [], categories = [] } = options;
  const spokenFor = new Set([...named, ...attributes, ...meta, ...categories].map(nameKey));
  const free = new Map(table.columns.toReversed().map((each) => [nameKey(each.header), each]));
  for (const key of spokenFor) free.delete(key);

  const find = (key: Key): Column | undefined => {
    const name = options[key];
    if (name) return findColumn(table, name, key);
    // A "choice id" numbers the tasks, and marks nothing.
    const suffixes = key === "chosen" ? [""] : SUFFIXES;
    return SPELLINGS[key]
      .split(" ")
      .flatMap((spelling) => suffixes.map((suffix) => free.get(spelling + suffix)))
      .find(Boolean);
  };
  const demand = (key: Key): Column => {
    const column = find(key);
    if (column) return column;
    const headers = quoteList(table.columns.map(labelOf));
    const detail = `no column is known as this; set it to one of ${headers}. The file needs a row for each option shown`;
    throw new Problem("invalid", detail, [key]);
  };
  return {
    respondent: demand("respondent"),
    task: demand("task"),
    chosen: demand("chosen"),
    option: find("option"),
    item: find("item"),
  };
}
