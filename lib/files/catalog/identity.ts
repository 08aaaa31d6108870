// Which item a row is.
import { idSchema } from "../../model/fields.ts";
import { oneLine } from "../cells/words.ts";
import type { Sheet } from "../columns/sheet.ts";
import { createNumbering, readId } from "../ids.ts";
import { type Column, labelOf } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import { createRowDigest } from "../table/table.ts";

/** Undefined where the sheet's log was told of an error. */
type Identify = (row: Row) => string | undefined;

export function statedIds({ log }: Sheet, column: Column): Identify {
  const firstRows = new Map<string, number>();
  return (row) => {
    const id = readId(row, column, log);
    if (id === undefined) return undefined;
    const first = firstRows.get(id);
    if (first === undefined) {
      firstRows.set(id, row.number);
      return id;
    }
    const detail = `is also the id of row ${first}; change one, or leave out the option "id"`;
    log.add("error", { row: row.number, column: labelOf(column), value: id }, detail);
    return undefined;
  };
}

/**
 * A repeat is numbered, and a row with no id gets one from its cells. Row numbers would let a second
 * file overwrite the first, and a sorted file mix up its items.
 */
export function guessedIds({ table, log }: Sheet, column: Column | undefined): Identify {
  const digestOf = createRowDigest(table);
  const number = createNumbering();
  const told = new Set<string>();
  return (row) => {
    if (!column) return number(digestOf(row));
    const value = oneLine(row.cells[column.index]);
    const numbered = value && number(value);
    const id = idSchema.safeParse(numbered).success ? numbered : number(digestOf(row));
    const fault = id === numbered ? "repeats an id" : "is no id";
    if (id !== value && !told.has(fault)) {
      told.add(fault);
      const detail = `${value ? fault : "is empty"}, so this item is "${id}", and later ones like it are named likewise; to choose the column of ids, set "id"`;
      log.add("note", { row: row.number, column: labelOf(column), value }, detail);
    }
    return id;
  };
}
