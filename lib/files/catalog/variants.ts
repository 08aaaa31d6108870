import { openSheet, type Sheet } from "../columns/sheet.ts";
import type { CatalogOptions } from "../options.ts";
import type { Column } from "../table/names.ts";
import { filterRows } from "../table/table.ts";

/**
 * A shop's export gives a product's further variants and pictures rows of their own, which repeat
 * its handle and have no name. They are no items.
 */
export function withoutVariants(
  sheet: Sheet,
  name: Column | undefined,
  options: CatalogOptions,
): Sheet {
  const { table, surveys, log } = sheet;
  const isShop =
    surveys[0].column.words === "handle" && name && surveys[name.index].filled < surveys[0].filled;
  if (!isShop || options.id || options.generateIds) return sheet;
  const detail = `${surveys[0].filled - surveys[name.index].filled} rows with no name were skipped, as further variants or pictures of a product; to keep them, set "id" or "generateIds"`;
  log.add("note", {}, detail);
  return openSheet(
    filterRows(table, ({ cells }) => cells[name.index] !== ""),
    options,
    log,
  );
}
