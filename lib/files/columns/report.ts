// What became of each column, as the reply tells it.
import { z } from "zod";
import { type Column, labelOf } from "../table/names.ts";
import type { Plan } from "./plan.ts";
import type { Sheet } from "./sheet.ts";

export const columnReportSchema = z
  .object({
    header: z.string(),
    role: z.enum([
      ...["attribute", "id", "name", "picture", "link", "meta", "ignored"],
      ...["respondent", "task", "option", "item", "available", "none", "time", "context"],
      ...["chosen", "worst", "rank", "rating"],
    ] as const),
    name: z.string().describe("The attribute's name, or the key in `meta`."),
    reason: z.string().optional().describe("Why the column is no attribute."),
  })
  .meta({ id: "FileColumn" });

export type ColumnReport = z.infer<typeof columnReportSchema>;
export type Role = ColumnReport["role"];

/** Tells `log` of each column that is left out unasked. */
export function reportColumns(
  { table, surveys, listed, log }: Sheet,
  { bindings, reasons }: Plan,
  roles: ReadonlyMap<Column | undefined, Role>,
  mend: string,
): ColumnReport[] {
  const names = new Map(bindings.map(({ survey, attribute }) => [survey.column, attribute.name]));
  return table.columns.map((column) => {
    const { header } = column;
    const name = names.get(column) ?? column.name;
    const role = roles.get(column) ?? (names.has(column) ? "attribute" : undefined);
    if (role && role !== "meta") return { header, role, name };
    const reason = reasons.get(column) ?? "is not in the model";
    const isAsked = listed.get(column) === "meta" || listed.get(column) === "ignore";
    if (!isAsked && (header || surveys[column.index].filled > 0)) {
      log.add("note", { column: labelOf(column) }, `was left out, since it ${reason}; ${mend}`);
    }
    return { header, role: role ?? "ignored", name, reason };
  });
}
