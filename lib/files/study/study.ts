import type { Attribute } from "../../attributes/index.ts";
import type { Item } from "../../model/items.ts";
import { Problem, quote, quoteList } from "../../problem.ts";
import { wordKey } from "../cells/words.ts";
import { checkCoverage } from "../columns/match.ts";
import { type FileModel, matchPlan, proposePlan, updatedAttributes } from "../columns/plan.ts";
import { withRange, withStep } from "../columns/ranges.ts";
import { createRowReader, type Reading } from "../columns/reader.ts";
import { type ColumnReport, type Role, reportColumns } from "../columns/report.ts";
import { findListed, openSheet, type Sheet } from "../columns/sheet.ts";
import type { StudyOptions } from "../options.ts";
import { type Findings, ProblemLog } from "../problems.ts";
import { type Column, labelOf } from "../table/names.ts";
import { filterRows, readTable, type Table } from "../table/table.ts";
import { type Respondent, toRespondents } from "./answers.ts";
import { choosesUnavailable, findHints, hasLabels, markNoneRows } from "./design.ts";
import { findKeys, type Keys } from "./keys.ts";
import { createChoiceReader } from "./marks.ts";
import { createRatingReader } from "./ratings.ts";
import { gatherTasks, type Tasks } from "./tasks.ts";
import { toLong } from "./wide.ts";

export interface StudyFile extends Findings {
  /** The model's, with any category values that the file adds, or those proposed. */
  readonly attributes: Attribute[];
  /** Those that the answers name, where there are no attributes and so an id is all of an item. */
  readonly items: Item[];
  /** Fit to be stored only if there is no error. */
  readonly respondents: Respondent[];
  readonly columns: ColumnReport[];
}

function checkKeys({ columns }: Table, keys: Keys, log: ProblemLog): void {
  const lacks = (key: string): Problem =>
    new Problem(
      "invalid",
      `no column is known as this; set it to one of ${quoteList(columns.map(labelOf))}`,
      [key],
    );
  if (!(keys.chosen ?? keys.rank ?? keys.rating)) throw lacks("chosen");
  if (keys.respondent) return;
  if (keys.rating) throw lacks("respondent");
  const detail =
    'no column names the respondent, so each task is a user of its own; if one does, set "respondent"';
  log.add("note", {}, detail);
}

interface Study extends Tasks {
  /** Of the rows that are options. */
  readonly sheet: Sheet;
  readonly keys: Keys;
}

function openStudy(bytes: Uint8Array, options: StudyOptions, model: FileModel | undefined): Study {
  const log = new ProblemLog();
  const { respondent, task, chosen, worst } = options;
  const sent = readTable(bytes, options, log);
  const sentKeys = findKeys(sent, { respondent, task, chosen, worst }, model);
  const table = toLong(sent, sentKeys, options, log);
  const keys = findKeys(table, options, model, findListed(table, options));
  checkKeys(table, keys, log);
  const whole = openSheet(table, options, log);
  for (const key of ["available", "none"] as const) {
    const survey = keys[key] && whole.surveys[keys[key].index];
    if (survey && !options[key] && survey.booleans < survey.filled) delete keys[key];
  }
  const found = gatherTasks(whole, keys, options);
  if (keys.available && !options.available && choosesUnavailable(found)) {
    delete keys.available;
    for (const shown of found.rows) if (shown?.kind === "unavailable") shown.kind = "option";
  }
  if (!keys.rating) markNoneRows(whole, keys, found);

  const kept = found.rows.map((shown) => shown?.kind === "option");
  if (kept.every(Boolean) || !kept.includes(true)) return { ...found, keys, sheet: whole };
  const rows = found.rows.filter((_, index) => kept[index]);
  const optionRows = filterRows(table, (_, place) => kept[place]);
  return { ...found, rows, keys, sheet: openSheet(optionRows, options, log) };
}

function plainItems(rows: Tasks["rows"], log: ProblemLog): StudyFile["items"] {
  const ids = new Set(rows.flatMap((shown) => shown?.item || []));
  const spellings = new Map<string, string>();
  for (const id of ids) {
    const other = spellings.get(wordKey(id));
    if (other)
      log.add(
        "note",
        { value: id },
        `and ${quote(other)} are two items; if they are one, spell them alike`,
      );
    spellings.set(wordKey(id), id);
  }
  return [...ids].map((id) => ({ id, values: {} }));
}

/**
 * Reads choices or ratings against `model`, or against attributes that it proposes. Like
 * `readCatalog`, it lists bad rows and does not throw for them.
 */
export function readStudy(
  bytes: Uint8Array,
  options: StudyOptions = {},
  model?: FileModel,
): StudyFile {
  const study = openStudy(bytes, options, model);
  const { sheet, keys, tasks, rows } = study;
  const { table, log } = sheet;
  const contexts = (model?.contexts ?? []).map(
    ({ name, values }): Attribute => ({ name, type: "category", values }),
  );
  const isAttribute =
    keys.option && (model || sheet.listed.has(keys.option) || hasLabels(sheet, keys));
  const reserved = Object.values(keys).filter((column) => !(isAttribute && column === keys.option));
  // A rated item's values come from the catalog, even where the file repeats some.
  const wanted = model && keys.rating && keys.item ? { ...model, attributes: [] } : model;
  const plan = wanted
    ? matchPlan(sheet, reserved, wanted, contexts)
    : proposePlan(sheet, reserved, findHints(sheet, keys, study));
  const shown = plan.bindings.filter(({ attribute }) => !contexts.includes(attribute));
  const isByItem = keys.item !== undefined && shown.length === 0;
  if (model)
    checkCoverage(
      [...(isByItem ? [] : model.attributes), ...contexts],
      plan.bindings,
      table.columns,
      log,
    );
  if (!isByItem && shown.length === 0) {
    log.add("error", {}, 'no column describes the options; add attributes, or set "item"');
  }

  const readings: Reading[] = [];
  const numbers: number[] = [];
  const readRow = createRowReader(sheet, plan.bindings, options);
  if (plan.bindings.length > 0) {
    table.forEachRow((row) => {
      const option = rows[readings.length];
      readings.push(readRow(row));
      numbers.push(row.number);
      if (option) option.reading = readings[readings.length - 1];
    });
  }
  const ranged = shown.map((binding) =>
    withStep(withRange(binding, readings, numbers, log), readings),
  );
  const attributes = model ? updatedAttributes(model, plan) : ranged;
  const read = keys.rating
    ? createRatingReader(tasks, keys.rating, options.scale, log)
    : createChoiceReader(tasks, keys, log);
  const respondents = toRespondents(tasks, { ...options, keys, isByItem, contexts, read }, log);
  if (respondents.length === 0 && log.findings().problemCounts.error === 0) {
    log.add("error", {}, 'no task gave an answer; check "task", "option" and "chosen"');
  }

  const roles = new Map<Column | undefined, Role>(
    Object.entries(keys).map(([key, column]) => [column, key as Role]),
  );
  for (const { attribute, survey } of plan.bindings) {
    roles.set(survey.column, contexts.includes(attribute) ? "context" : "attribute");
  }
  const mend = model
    ? "to use it, add it to the model"
    : 'to use it, list it in "numbers" or "categories"';
  const columns = reportColumns(sheet, plan, roles, mend);
  const items = isByItem && attributes.length === 0 ? plainItems(rows, log) : [];
  return { attributes, items, respondents, columns, ...log.findings() };
}
