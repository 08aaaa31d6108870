import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import type { Item } from "../../model/items.ts";
import { quote } from "../../problem.ts";
import { isBracketed, splitList } from "../cells/lists.ts";
import { oneLine } from "../cells/words.ts";
import { checkCoverage } from "../columns/match.ts";
import { type FileModel, matchPlan, proposePlan, updatedAttributes } from "../columns/plan.ts";
import { withRange } from "../columns/ranges.ts";
import { type Binding, createRowReader, type Reading } from "../columns/reader.ts";
import { type ColumnReport, type Role, reportColumns } from "../columns/report.ts";
import { openSheet, type Sheet } from "../columns/sheet.ts";
import type { CatalogOptions } from "../options.ts";
import { type Findings, ProblemLog } from "../problems.ts";
import { looksLikeStudy } from "../study/keys.ts";
import { type Column, labelOf } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import { readTable } from "../table/table.ts";
import { guessedIds, statedIds } from "./identity.ts";
import { findLabels, isOnlyName, type Labels } from "./labels.ts";
import { withoutVariants } from "./variants.ts";

interface CatalogFile extends Findings {
  /** The model's, with any category values that the file adds, or those proposed. */
  readonly attributes: Attribute[];
  /** Fit to be stored only if there is no error. */
  readonly items: Item[];
  readonly columns: ColumnReport[];
}

const utf8 = new TextEncoder();

function createMetaReader(
  { listed, log }: Sheet,
  { id: _, ...labels }: Labels,
): (row: Row, id: string) => Pick<Item, "meta"> {
  const asked = [...listed]
    .filter(([, option]) => option === "meta")
    .map(([column]) => [column.name, column] as const);
  const fields = [...Object.entries(labels), ...asked];
  return ({ number: row, cells }, id) => {
    const entries = fields.flatMap(([key, column]) => {
      const cell = column ? cells[column.index] : "";
      const text = key === "picture" && isBracketed(cell) ? splitList(cell, ",")[0] : cell;
      // A name that is the id would only double the bytes.
      const isId = key === "name" && oneLine(text) === id;
      return text && !isId ? [[key, key === "name" ? oneLine(text) : text]] : [];
    });
    if (entries.length === 0) return {};
    const meta = Object.fromEntries(entries);
    const json = JSON.stringify(meta);
    // A UTF-16 unit takes at most three bytes, so most rows need no encoding to be judged.
    if (json.length * 3 <= LIMITS.metaBytes || utf8.encode(json).length <= LIMITS.metaBytes)
      return { meta };
    const detail = `its name, picture, link and other meta take over ${LIMITS.metaBytes} bytes`;
    log.add(
      asked.length > 0 ? "error" : "note",
      { row },
      `${detail}, and cannot be kept; shorten them`,
    );
    return {};
  };
}

/** What databases write for "unknown". */
const MARKERS = [-1, -9, -99, -999, -9999];

/** Such a number is a gap where it is the only negative in a column of amounts. */
function withMarker(binding: Binding, { listed }: Sheet): Binding {
  const { attribute, survey } = binding;
  if (attribute.type !== "number" || listed.has(survey.column)) return binding;
  const [least, next, most] = survey.extremes;
  const isValue = attribute.unit?.startsWith("°") || (attribute.range?.[0] ?? 0) <= least;
  return MARKERS.includes(least) && next >= 0 && most > 1 && !isValue
    ? { ...binding, marker: least }
    : binding;
}

function tellGuesses({ table, log }: Sheet, labels: Labels, options: CatalogOptions): void {
  if (looksLikeStudy(table)) {
    log.add(
      "note",
      {},
      "this file looks like a study or ratings; if it is, send it to the model's /answers",
    );
  }
  if (!labels.id && !options.generateIds) {
    const detail =
      'ids were made from the cells, so an edited row is a new item; to avoid that, name a column in "id"';
    log.add("note", {}, detail);
  }
  const guessed = (["id", "name", "picture", "link"] as const).filter(
    (key) =>
      labels[key] && !options[key] && ![key, "name", "title", "sku"].includes(labels[key].name),
  );
  for (const column of new Set(guessed.map((key) => labels[key] as Column))) {
    const keys = guessed.filter((key) => labels[key] === column);
    const isList = table.columns.length === 1 && options.headerRow === undefined;
    const mend = isList
      ? `if ${quote(column.header)} is an item too, set "headerRow" to 0`
      : `to take another, set ${keys.map(quote).join(" or ")}`;
    log.add(
      "note",
      { column: labelOf(column) },
      `gives each item's ${keys.join(" and ")}; ${mend}`,
    );
  }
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
  const log = new ProblemLog();
  const whole = openSheet(readTable(bytes, options, log), options, log);
  const labels = findLabels(whole, options, model);
  const sheet = withoutVariants(whole, labels.name, options);
  const { table } = sheet;
  tellGuesses(sheet, labels, options);
  const { id, name, picture, link } = labels;
  // A model may have an attribute for the very column that was named as the id.
  const plan = model
    ? matchPlan(sheet, [], model)
    : proposePlan(sheet, [id, picture, link, name && isOnlyName(sheet, name) ? name : undefined]);
  const bindings = plan.bindings.map((binding) => withMarker(binding, sheet));
  if (model) checkCoverage(model.attributes, bindings, table.columns, log);

  const roles = new Map<Column | undefined, Role>([
    [link, "link"],
    [picture, "picture"],
    [name, "name"],
  ]);
  for (const [column, option] of sheet.listed) if (option === "meta") roles.set(column, "meta");
  for (const { survey } of bindings) roles.delete(survey.column);
  const columns = reportColumns(
    sheet,
    plan,
    roles.set(id, "id"),
    'to show it with each item, list it in "meta"',
  );

  const identify = id && options.id ? statedIds(sheet, id) : guessedIds(sheet, id);
  const read = createRowReader(sheet, bindings, options);
  const readMeta = createMetaReader(sheet, labels);
  const items: (Item & Reading)[] = [];
  const rows: number[] = [];
  table.forEachRow((row) => {
    const id = identify(row);
    const reading = read(row);
    if (id === undefined) return;
    items.push({ id, ...reading, ...readMeta(row, id) });
    rows.push(row.number);
  });
  const ranged = bindings.map((binding) => withRange(binding, items, rows, log));
  const attributes = model ? updatedAttributes(model, plan) : ranged;
  return { attributes, items, columns, ...log.findings() };
}
