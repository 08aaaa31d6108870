// What each column of a file is for.

import { z } from "zod";
import type { Attribute } from "../../attributes/index.ts";
import type { ContextDefinition } from "../../model/definition.ts";
import type { TableOptions } from "../options.ts";
import { ProblemLog } from "../problems.ts";
import type { Column } from "../table/names.ts";
import { findColumn, readTable, type Table } from "../table/table.ts";
import { matchAttributes } from "./match.ts";
import { type Proposal, proposeAttributes } from "./propose.ts";
import { type Survey, surveyTable } from "./survey.ts";

/** As much of a model's definition as a file is read against. */
export interface FileModel {
  readonly attributes: readonly Attribute[];
  readonly contexts?: readonly ContextDefinition[] | undefined;
}

export const columnReportSchema = z
  .object({
    header: z.string(),
    role: z.enum([
      ...["attribute", "id", "meta", "ignored"],
      ...["respondent", "task", "option", "chosen", "item", "context"],
    ] as const),
    name: z.string().describe("The attribute's name, or the key in `meta`."),
    reason: z.string().optional().describe("Why the column is no attribute."),
  })
  .meta({ id: "FileColumn" });

export type ColumnReport = z.infer<typeof columnReportSchema>;
export type Role = ColumnReport["role"];

export interface Sheet {
  readonly table: Table;
  readonly surveys: readonly Survey[];
  readonly log: ProblemLog;
}

export function openSheet(bytes: Uint8Array, options: TableOptions): Sheet {
  const log = new ProblemLog();
  const table = readTable(bytes, options, log);
  return { table, surveys: surveyTable(table, options.missing ?? [], log), log };
}

/** Binds the columns that are not `reserved` to the model's attributes, or to proposed ones. */
export function planAttributes(
  { table, surveys, log }: Sheet,
  reserved: readonly (Column | undefined)[],
  options: TableOptions,
  attributes: readonly Attribute[] | undefined,
): Proposal {
  const listedIn = (option: "meta" | "categories"): Set<Survey> =>
    new Set(options[option]?.map((name) => surveys[findColumn(table, name, option).index]));
  const meta = listedIn("meta");
  const open = surveys.filter((each) => !reserved.includes(each.column) && !meta.has(each));
  const { bindings, reasons } = attributes
    ? { bindings: matchAttributes(open, attributes, log), reasons: new Map<Survey, string>() }
    : proposeAttributes(open, listedIn("categories"), log);
  for (const survey of meta) reasons.set(survey, 'is listed in "meta"');
  return { bindings, reasons };
}

export function reportColumns(
  { surveys }: Sheet,
  { bindings, reasons }: Proposal,
  roles: ReadonlyMap<Column | undefined, Role>,
  otherwise: Role,
): ColumnReport[] {
  const names = new Map(bindings.map(({ survey, attribute }) => [survey, attribute.name]));
  return surveys.map((survey) => {
    const { header } = survey.column;
    const name = names.get(survey) ?? survey.column.name;
    const role = roles.get(survey.column) ?? (names.has(survey) ? "attribute" : undefined);
    if (role) return { header, role, name };
    return { header, role: otherwise, name, reason: reasons.get(survey) ?? "is not in the model" };
  });
}
