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

/** The function that it returns gives each id as it is the first time, and then with -2, -3 and so on. */
export function createNumbering(): (id: string) => string {
  const copies = new Map<string, number>();
  return (id) => {
    let [free, copy] = [id, copies.get(id) ?? 1];
    while (copies.has(free)) free = `${id}-${++copy}`;
    copies.set(id, copy).set(free, free === id ? copy : 1);
    return free;
  };
}
