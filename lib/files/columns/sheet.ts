// A table, with what its columns hold and what the options say of them.
import type { TableOptions } from "../options.ts";
import type { ProblemLog } from "../problems.ts";
import type { Column } from "../table/names.ts";
import { findColumn, splitEntries, type Table } from "../table/table.ts";
import { type Survey, surveyTable } from "./survey.ts";

const LISTS = ["ignore", "meta", "categories", "tags", "numbers"] as const;

export interface Sheet {
  readonly table: Table;
  readonly surveys: readonly Survey[];
  /** The columns that an option lists, and which option that is. */
  readonly listed: ReadonlyMap<Column, (typeof LISTS)[number]>;
  readonly log: ProblemLog;
}

export function findListed(table: Table, options: TableOptions): Sheet["listed"] {
  return new Map(
    LISTS.toReversed().flatMap((option) =>
      splitEntries(table, options[option]).map(
        (name) => [findColumn(table, name, option), option] as const,
      ),
    ),
  );
}

export function openSheet(table: Table, options: TableOptions, log: ProblemLog): Sheet {
  const surveys = surveyTable(table, options.missing ?? [], log);
  return { table, surveys, listed: findListed(table, options), log };
}
