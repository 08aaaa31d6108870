// The first pass over a table: what each column holds, in bounded memory.
import { sum } from "../../math/vector.ts";
import { type DateOrder, parseDate } from "../cells/dates.ts";
import { createGapTest } from "../cells/gaps.ts";
import { type Decimal, likelyValue, parseNumber, type WrittenNumber } from "../cells/numbers.ts";
import { parseBoolean, wordKey } from "../cells/words.ts";
import { type ProblemLog, refuseErrors, unreadable } from "../problems.ts";
import { createRowBudget } from "../table/budget.ts";
import type { Column } from "../table/names.ts";
import { findColumn, splitEntries, type Table } from "../table/table.ts";

export interface Survey {
  readonly column: Column;
  readonly isGap: (text: string) => boolean;
  filled: number;
  booleans: number;
  /** Numbers with no unit, and those with each. */
  bare: number;
  readonly units: Map<string, number>;
  /** The least and greatest size of the numbers that have a unit. */
  readonly measured: [number, number];
  /** Numbers that can be read with this decimal separator alone. */
  readonly decimals: Record<Decimal, number>;
  /** The separator in those that can be read with either, as in 1,234. */
  unclear: string | undefined;
  /** Whether a whole number has three digits, which makes those likely to be thousands. */
  hasHundreds: boolean;
  /** The least number, the least above it, and the greatest. */
  readonly extremes: [number, number, number];
  /** Dates in all, and those that can be read in this order alone. */
  readonly dates: Record<DateOrder | "all" | "unclear", number>;
  /** Whether a cell is digits that stand for no amount, such as 007 or a bar code. */
  hasCodes: boolean;
  /** How often each text occurs, for the first `MOST_TEXTS` different ones. */
  readonly texts: Map<string, number>;
  hasMoreTexts: boolean;
}

const MOST_TEXTS = 256;
const MOST_UNITS = 16;
const CODE = /^(?:0\d+|\d{13,})$/;

function tally(counts: Map<string, number>, key: string, most: number): boolean {
  const count = counts.get(key);
  if (count === undefined && counts.size >= most) return false;
  counts.set(key, (count ?? 0) + 1);
  return true;
}

function observe(survey: Survey, text: string): void {
  survey.filled++;
  if (!tally(survey.texts, text, MOST_TEXTS)) survey.hasMoreTexts = true;
  const number = parseNumber(text);
  if (number) observeNumber(survey, text, number);
  else observeDate(survey, text);
}

function observeDate({ dates }: Survey, text: string): void {
  const date = parseDate(text);
  if (!date) return;
  dates.all++;
  if (Number.isNaN(date.mdy)) dates.dmy++;
  else if (Number.isNaN(date.dmy)) dates.mdy++;
  else if (date.dmy !== date.mdy) dates.unclear++;
}

function observeNumber(survey: Survey, text: string, number: WrittenNumber): void {
  const { extremes } = survey;
  const value = likelyValue(number);
  if (value < extremes[0]) [extremes[0], extremes[1]] = [value, extremes[0]];
  else if (value > extremes[0] && value < extremes[1]) extremes[1] = value;
  if (value > extremes[2]) extremes[2] = value;
  if (number.unit) {
    tally(survey.units, number.unit, MOST_UNITS);
    const sizes = [number.point, number.comma].filter(Number.isFinite).map(Math.abs);
    survey.measured[0] = Math.min(survey.measured[0], ...sizes);
    survey.measured[1] = Math.max(survey.measured[1], ...sizes);
  } else survey.bare++;
  if (Number.isNaN(number.comma)) survey.decimals.point++;
  else if (Number.isNaN(number.point)) survey.decimals.comma++;
  else if (number.point !== number.comma) survey.unclear = text.includes(",") ? "," : ".";
  else {
    survey.hasHundreds ||= value >= 100;
    survey.hasCodes ||= CODE.test(text);
  }
}

/** A marker is `text` for every column, or `column:text` for one. */
function markersByColumn(table: Table, missing: readonly string[]): string[][] {
  const markers = table.columns.map((): string[] => []);
  for (const entry of splitEntries(table, missing)) {
    const colon = entry.indexOf(":");
    const only = colon > 0 && findColumn(table, entry.slice(0, colon), "missing");
    for (const { index } of only ? [only] : table.columns) {
      markers[index].push(entry.slice(colon + 1).trim());
    }
  }
  return markers;
}

export function surveyTable(table: Table, missing: readonly string[], log: ProblemLog): Survey[] {
  const markers = markersByColumn(table, missing);
  const surveys = table.columns.map(
    (column): Survey => ({
      column,
      isGap: createGapTest(markers[column.index]),
      filled: 0,
      booleans: 0,
      bare: 0,
      units: new Map(),
      measured: [Infinity, 0],
      decimals: { point: 0, comma: 0 },
      unclear: undefined,
      hasHundreds: false,
      extremes: [Infinity, Infinity, -Infinity],
      dates: { all: 0, dmy: 0, mdy: 0, unclear: 0 },
      hasCodes: false,
      texts: new Map(),
      hasMoreTexts: false,
    }),
  );
  const spend = createRowBudget(surveys.length);
  let rows = 0;
  table.forEachRow(({ cells }) => {
    rows++;
    const gaps: number[] = [];
    surveys.forEach((survey, index) => {
      if (survey.isGap(cells[index])) gaps.push(index);
      else observe(survey, cells[index]);
    });
    spend(gaps);
  }, log);
  if (rows === 0) {
    refuseErrors(log.findings());
    throw unreadable({}, "the file has a header but no data; add rows under it");
  }
  for (const survey of surveys) {
    for (const [text, count] of survey.texts) {
      if (parseBoolean(text) !== undefined) survey.booleans += count;
    }
  }
  return surveys;
}

/** From 1, where no text repeats, towards 0. It is judged by the texts that were counted. */
export function distinctShare({ texts }: Survey): number {
  const different = new Set([...texts.keys()].map(wordKey));
  return different.size / sum([...texts.values()]);
}

/** Whether most of the column's different texts are like this. */
export function mostly({ texts }: Survey, pattern: RegExp): boolean {
  return [...texts.keys()].filter((text) => pattern.test(text)).length > texts.size / 2;
}

/** The first of them, where several are as common. */
export function commonest(counts: Iterable<[string, number]>): [string, number] | undefined {
  return [...counts].sort((left, right) => right[1] - left[1])[0];
}
