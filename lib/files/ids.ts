import { idSchema } from "../model/fields.ts";
import { oneLine } from "./cells/words.ts";
import type { ProblemLog } from "./problems.ts";
import { type Column, labelOf } from "./table/names.ts";
import type { Row } from "./table/records.ts";

/** An id is text: 007 is not 7, and "NA" is no gap. Undefined where `log` was told of an error. */
export function readId(row: Row, column: Column, log: ProblemLog, prefix = ""): string | undefined {
  const value = oneLine(row.cells[column.index]);
  const place = { row: row.number, column: labelOf(column), value };
  const fault = value ? idSchema.safeParse(prefix + value).error?.issues[0].message : undefined;
  if (value && !fault) return prefix + value;
  log.add("error", place, value ? `is no valid id (${fault}); change it` : "is empty; fill it in");
  return undefined;
}
