import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import type { Item } from "../../model/items.ts";
import { checkCoverage } from "../columns/match.ts";
import {
  type ColumnReport,
  type FileModel,
  openSheet,
  planAttributes,
  reportColumns,
} from "../columns/plan.ts";
import { withRange } from "../columns/propose.ts";
import { createRowReader } from "../columns/reader.ts";
import type { CatalogOptions } from "../options.ts";
import type { Findings, ProblemLog } from "../problems.ts";
import type { Column } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import { findIdColumn, idsFromColumn, idsFromContent } from "./identity.ts";

export interface CatalogFile extends Findings {
  /** The model's, or those proposed. */
  readonly attributes: Attribute[];
  /** Fit to be stored only if there is no error. */
  readonly items: Item[];
  readonly columns: ColumnReport[];
}

const utf8 = new TextEncoder();

function readMeta(row: Row, columns: readonly Column[], log: ProblemLog): Pick<Item, "meta"> {
  const filled = columns.filter(({ index }) => row.cells[index]);
  if (filled.length === 0) return {};
  const meta = Object.fromEntries(filled.map(({ name, index }) => [name, row.cells[index]]));
  const json = JSON.stringify(meta);
  // A UTF-16 unit takes at most three bytes, so most rows need no encoding to be judged.
  if (json.length * 3 > LIMITS.metaBytes && utf8.encode(json).length > LIMITS.metaBytes) {
    const detail = `its columns outside the model take over ${LIMITS.metaBytes} bytes; shorten them`;
    log.add("error", { row: row.number }, detail);
  }
  return { meta };
}

/**
 * Reads items against `model` or, without one, against attributes that it proposes. A bad row is
 * listed in `problems`; it throws only for a file that cannot be read as a table, or a bad option.
 */
export function readCatalog(
  bytes: Uint8Array,
  options: CatalogOptions = {},
  model?: FileModel,
): CatalogFile {
  const sheet = openSheet(bytes, options);
  const { table, log } = sheet;
  const idColumn = findIdColumn(sheet, options, model);
  // A model may have an attribute for the very column that was named as the id.
  const plan = planAttributes(sheet, model ? [] : [idColumn], options, model?.attributes);
  const { bindings } = plan;
  if (model) checkCoverage(model.attributes, bindings, table.columns, log);
  else if (bindings.length === 0) {
    log.add("error", {}, 'no column makes an attribute; list some in "categories", or add numbers');
  }
  const columns = reportColumns(sheet, plan, new Map([[idColumn, "id"]]), "meta");
  const metaColumns = table.columns.filter(({ index }) => columns[index].role === "meta");

  if (!idColumn && !options.generateIds)
    log.add(
      "note",
      {},
      'ids were made from the cells, so an edited row is a new item; to avoid that, name a column in "id"',
    );
  const identify = idColumn ? idsFromColumn(sheet, idColumn) : idsFromContent(sheet);
  const read = createRowReader(bindings, options.decimal, log);
  const items: Item[] = [];
  table.forEachRow((row) => {
    const id = identify(row);
    const reading = read(row);
    if (id !== undefined) items.push({ id, ...reading, ...readMeta(row, metaColumns, log) });
  });
  const attributes = model
    ? [...model.attributes]
    : bindings.map(({ attribute }) => withRange(attribute, items));
  return { attributes, items, columns, ...log.findings() };
}
