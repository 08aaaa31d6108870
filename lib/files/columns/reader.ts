// The second pass over a table: a row's cells as the values of attributes.

import type { Attribute } from "../../attributes/index.ts";
import type { Value, Values } from "../../attributes/kind.ts";
import { LIMITS } from "../../limits.ts";
import { isLabel } from "../../model/fields.ts";
import { Problem, quote, quoteList } from "../../problem.ts";
import { findSeparator, splitList } from "../cells/lists.ts";
import { oneLine, parseBoolean, wordKey } from "../cells/words.ts";
import { FILE_LIMITS } from "../limits.ts";
import type { TableOptions } from "../options.ts";
import type { ProblemLog } from "../problems.ts";
import { labelOf, nameKey } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import {
  createDateReader,
  createNumberReader,
  type Habits,
  type Refusal,
  sharedDecimal,
  unitsOf,
} from "./number-reader.ts";
import { categoryValues, holdsDates } from "./propose.ts";
import type { Sheet } from "./sheet.ts";
import type { Survey } from "./survey.ts";

export interface Binding {
  readonly attribute: Attribute;
  readonly survey: Survey;
  /** Whether a model or an option gave the column its type. A guess refuses no cell. */
  readonly isStated: boolean;
  /** A number that stands for a gap in this column. */
  readonly marker?: number | undefined;
}

export interface Reading {
  readonly values: Values;
  /** The attributes that have no entry in `values`, because their cell is a gap. */
  readonly missing?: string[];
}

type CellReader = (text: string) => Value | Refusal;

/** Bounds the memory of a column whose values never repeat. */
const MOST_SPELLINGS = 20_000;
const NOT_BOOLEAN = { refused: "is neither yes nor no" };
const TOO_LONG = { refused: "is too long for a value" };

/** Any text, in the spelling that came first. */
function createSpeller(usual: readonly string[]): (text: string) => string {
  const spellings = new Map(usual.map((value) => [wordKey(value), value]));
  return (text) => {
    const key = wordKey(text);
    const value = spellings.get(key) ?? oneLine(text);
    if (spellings.size < MOST_SPELLINGS) spellings.set(key, value);
    return value;
  };
}

function createCategoryReader(survey: Survey, values: readonly string[] | undefined): CellReader {
  const spell = createSpeller(values ?? categoryValues(survey));
  const listed = new Set(values);
  const refused = `is not one of ${quoteList(values ?? [])}; correct it, or add it to the model`;
  return (text) => {
    const value = listed.has(text) ? text : spell(text);
    if (!isLabel(value)) return TOO_LONG;
    return !values || listed.has(value) ? value : { refused, isFatal: true };
  };
}

function createTagsReader({ texts }: Survey): CellReader {
  const separator = findSeparator([...texts.keys()]);
  const spell = createSpeller([]);
  return (text) => {
    const tags = [...new Set(splitList(text, separator).map(spell))];
    if (tags.length > LIMITS.tags) return { refused: `has over ${LIMITS.tags} tags` };
    return tags.every(isLabel) ? tags : TOO_LONG;
  };
}

function createCellReader(
  { attribute, survey, marker }: Binding,
  habits: Habits,
  log: ProblemLog,
): CellReader {
  if (attribute.type === "category") return createCategoryReader(survey, attribute.values);
  if (attribute.type === "tags") return createTagsReader(survey);
  if (attribute.type === "boolean") return (text) => parseBoolean(text) ?? NOT_BOOLEAN;
  if (holdsDates(survey) && (attribute.unit ?? "year") === "year")
    return createDateReader(survey, habits, log);
  checkUnit(attribute, survey, log);
  const read = createNumberReader(survey, attribute.unit, habits, log);
  const refused =
    'is the only negative among amounts; if it is a value, list the column in "numbers"';
  return (text) => {
    const value = read(text);
    return value === marker ? { refused } : value;
  };
}

/** Where the file and the model do not both name a unit, nothing can be converted. */
function checkUnit(
  attribute: Attribute & { type: "number" },
  survey: Survey,
  log: ProblemLog,
): void {
  const { column } = survey;
  const place = { column: labelOf(column) };
  const { unit } = unitsOf(survey);
  if (!attribute.unit && unit) {
    log.add("note", place, `was read in ${unit}; give the attribute a "unit" to have it checked`);
  }
  const isUnexplained =
    column.remark && !unit && nameKey(attribute.name) !== nameKey(column.header);
  if (attribute.unit && isUnexplained && wordKey(column.remark) !== wordKey(attribute.unit)) {
    const detail = `may not be in the model's unit, ${quote(attribute.unit)}; if it is, put that in the header's brackets`;
    log.add("error", place, detail);
  }
}

/** A few odd cells are gaps. Once they are most of a stated column, it is the wrong column. */
export function createRowReader(
  { table, log }: Sheet,
  bindings: readonly Binding[],
  { decimal, dates }: TableOptions,
): (row: Row) => Reading {
  const numbers = bindings.filter(({ attribute }) => attribute.type === "number");
  const shared = sharedDecimal(numbers.map(({ survey }) => survey));
  const habits = { decimal, dates, shared, hasCommas: table.hasCommas };
  const readers = bindings.map((binding) => {
    const { attribute, survey } = binding;
    // A model may have "NA" for North America, and an empty list has no tags.
    const listed = new Set(attribute.type === "category" ? attribute.values : []);
    if (attribute.type === "tags") listed.add("");
    return {
      name: attribute.name,
      index: survey.column.index,
      column: labelOf(survey.column),
      isGap: (text: string) => survey.isGap(text) && !listed.has(text),
      read: createCellReader(binding, habits, log),
      spare: binding.isStated && binding.marker === undefined ? survey.filled / 2 : Infinity,
    };
  });

  let tags = 0;
  return ({ number: row, cells }) => {
    const entries: [string, Value][] = [];
    const missing: string[] = [];
    for (const reader of readers) {
      const { name, column } = reader;
      const text = cells[reader.index];
      const value = reader.isGap(text) ? undefined : reader.read(text);
      if (value === undefined) {
        const detail = `${text ? "marks a gap" : "is empty"}, so the value counts as unknown`;
        log.add("gap", { row, column, value: text }, detail);
      } else if (typeof value !== "object" || !("refused" in value)) {
        entries.push([name, value]);
        if (Array.isArray(value)) tags += value.length;
        if (tags <= FILE_LIMITS.cells) continue;
        throw new Problem(
          "too-large",
          `the file has over ${FILE_LIMITS.cells} tags; send it in parts`,
        );
      } else if (value.isFatal || --reader.spare < 0) {
        const mend = value.refused.includes(";") ? "" : '; correct it, or list it in "missing"';
        log.add("error", { row, column, value: text }, value.refused + mend);
      } else
        log.add(
          "gap",
          { row, column, value: text },
          `counts as unknown, since it ${value.refused}`,
        );
      missing.push(name);
    }
    const values = Object.fromEntries(entries);
    // A copy has no spare capacity, which counts when every row has a gap.
    return missing.length > 0 ? { values, missing: missing.slice() } : { values };
  };
}
