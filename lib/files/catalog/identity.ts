// Which item a row is.
import { Problem } from "../../problem.ts";
import type { FileModel, Sheet } from "../columns/plan.ts";
import type { Survey } from "../columns/survey.ts";
import { readId } from "../ids.ts";
import type { CatalogOptions } from "../options.ts";
import { type Column, labelOf, nameKey } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import { createRowDigest, findColumn } from "../table/table.ts";

/** In order of preference. A repeat under one of these is a mistake, and is reported. */
const ID_HEADERS = ["id", "itemid", "productid", "sku", "name", "itemname", "productname", "title"];
/** These name the items only in the first column, and only where they do not repeat. */
const LIKELY_HEADER = /(?:name|[ _.-]id)$|^(?:item|product|model|key|code|slug|label|nom|nombre)$/;

function neverRepeats({ texts, filled }: Survey): boolean {
  return filled > 0 && [...texts.values()].every((count) => count === 1);
}

export function findIdColumn(
  { table, surveys }: Sheet,
  { id, generateIds, meta = [], categories = [] }: CatalogOptions,
  model: FileModel | undefined,
): Column | undefined {
  if (id && generateIds) throw new Problem("invalid", 'cannot go with "id"', ["generateIds"]);
  if (id) return findColumn(table, id, "id");
  if (generateIds) return undefined;
  const attributes = model?.attributes.map(({ name }) => name) ?? [];
  const spokenFor = new Set([...attributes, ...meta, ...categories].map(nameKey));
  const isFree = ({ column, filled }: Survey): boolean =>
    filled > 0 && !spokenFor.has(nameKey(column.name));
  for (const header of ID_HEADERS) {
    const survey = surveys.find((each) => nameKey(each.column.header) === header && isFree(each));
    if (survey) return survey.column;
  }
  const first = surveys.find(({ column }) => column.header);
  const isLikely = first && isFree(first) && LIKELY_HEADER.test(first.column.name);
  return isLikely && neverRepeats(first) ? first.column : undefined;
}

type Identify = (row: Row) => string | undefined;

export function idsFromColumn({ log }: Sheet, column: Column): Identify {
  const firstRows = new Map<string, number>();
  return (row) => {
    const id = readId(row, column, log);
    if (id === undefined) return undefined;
    const first = firstRows.get(id);
    if (first === undefined) {
      firstRows.set(id, row.number);
      return id;
    }
    const detail = `is also the id of row ${first}; change one, name another column in "id", or set "generateIds"`;
    log.add("error", { row: row.number, column: labelOf(column), value: id }, detail);
    return undefined;
  };
}

/** Row numbers would let a second file overwrite the first, and a sorted file mix up its items. */
export function idsFromContent({ table }: Sheet): Identify {
  const digestOf = createRowDigest(table);
  const copies = new Map<string, number>();
  return (row) => {
    const id = digestOf(row);
    const copy = (copies.get(id) ?? 0) + 1;
    copies.set(id, copy);
    return copy === 1 ? id : `${id}-${copy}`;
  };
}
