// The second pass over a table: a row's cells as the values of attributes.
import type { Attribute } from "../../attributes/index.ts";
import type { Value, Values } from "../../attributes/kind.ts";
import { quote, quoteList } from "../../problem.ts";
import type { Decimal } from "../cells/numbers.ts";
import { parseBoolean, wordKey } from "../cells/words.ts";
import type { ProblemLog } from "../problems.ts";
import { labelOf, nameKey } from "../table/names.ts";
import type { Row } from "../table/records.ts";
import {
  createNumberReader,
  type Decimals,
  type Refusal,
  sharedDecimal,
  unitsOf,
} from "./number-reader.ts";
import type { Survey } from "./survey.ts";

export interface Binding {
  readonly attribute: Attribute;
  readonly survey: Survey;
}

export interface Reading {
  readonly values: Values;
  /** The attributes that have no entry in `values`, because their cell is a gap. */
  readonly missing?: string[];
}

type CellReader = (text: string) => Value | Refusal;

const NOT_BOOLEAN = { refused: 'is neither yes nor no; correct it, or list it in "missing"' };

function createCategoryReader(values: readonly string[]): CellReader {
  const exact = new Map(values.map((value) => [value, value]));
  const loose = new Map<string, string | undefined>();
  // Where values differ only in case, a third spelling could be either.
  for (const value of values)
    loose.set(wordKey(value), loose.has(wordKey(value)) ? undefined : value);
  const refusal = {
    refused: `is not one of ${quoteList(values)}; correct it, or add it to the model`,
  };
  return (text) => exact.get(text) ?? loose.get(wordKey(text)) ?? refusal;
}

function createCellReader({ attribute, survey }: Binding, decimals: Decimals): CellReader {
  if (attribute.type === "number") return createNumberReader(survey, attribute.unit, decimals);
  if (attribute.type === "category") return createCategoryReader(attribute.values ?? []);
  return (text) => parseBoolean(text) ?? NOT_BOOLEAN;
}

/** Where the file and the model do not both name a unit, nothing can be converted. */
function checkUnit({ attribute, survey }: Binding, log: ProblemLog): void {
  if (attribute.type !== "number") return;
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

export function createRowReader(
  bindings: readonly Binding[],
  stated: Decimal | undefined,
  log: ProblemLog,
): (row: Row) => Reading {
  const numbers = bindings.filter(({ attribute }) => attribute.type === "number");
  for (const binding of numbers) checkUnit(binding, log);
  const decimals = { stated, shared: sharedDecimal(numbers.map(({ survey }) => survey)) };
  const readers = bindings.map((binding) => {
    const { attribute, survey } = binding;
    // A model may have "NA" for North America.
    const listed = new Set(attribute.type === "category" ? attribute.values : []);
    return {
      name: attribute.name,
      index: survey.column.index,
      column: labelOf(survey.column),
      isGap: (text: string) => survey.isGap(text) && !listed.has(text),
      read: createCellReader(binding, decimals),
    };
  });

  return ({ number: row, cells }) => {
    const entries: [string, Value][] = [];
    const missing: string[] = [];
    for (const { name, index, column, isGap, read } of readers) {
      const text = cells[index];
      const value = isGap(text) ? undefined : read(text);
      if (value === undefined) {
        const detail = `${text ? "marks a gap" : "is empty"}, so the value counts as unknown`;
        log.add("gap", { row, column, value: text }, detail);
        missing.push(name);
      } else if (typeof value === "object" && "refused" in value) {
        log.add("error", { row, column, value: text }, value.refused);
      } else entries.push([name, value]);
    }
    const values = Object.fromEntries(entries);
    // A copy has no spare capacity, which counts when every row has a gap.
    return missing.length > 0 ? { values, missing: missing.slice() } : { values };
  };
}
