// The first pass over a table: what each column holds, in bounded memory.
import { LIMITS } from "../../limits.ts";
import { createGapTest } from "../cells/gaps.ts";
import { type Decimal, parseNumber } from "../cells/numbers.ts";
import { parseBoolean } from "../cells/words.ts";
import { type ProblemLog, refuseErrors, unreadable } from "../problems.ts";
import { createRowBudget } from "../table/budget.ts";
import type { Column } from "../table/names.ts";
import { findColumn, type Table } from "../table/table.ts";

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
  /** Whether a cell is digits that stand for no amount, such as 007 or a bar code. */
  hasCodes: boolean;
  /** How often each text occurs, for the first `MOST_TEXTS` different ones. */
  readonly texts: Map<string, number>;
  hasMoreTexts: boolean;
}

const MOST_TEXTS = LIMITS.factors;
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
  if (!number) return;
  if (number.unit) {
    tally(survey.units, number.unit, MOST_UNITS);
    const sizes = [number.point, number.comma].filter(Number.isFinite).map(Math.abs);
    survey.measured[0] = Math.min(survey.measured[0], ...sizes);
    survey.measured[1] = Math.max(survey.measured[1], ...sizes);
  } else survey.bare++;
  if (Number.isNaN(number.comma)) survey.decimals.point++;
  else if (Number.isNaN(number.point)) survey.decimals.comma++;
  else survey.hasCodes ||= CODE.test(text);
}

/** A marker is `text` for every column, or `column:text` for one. */
function markersByColumn(table: Table, missing: readonly string[]): string[][] {
  const markers = table.columns.map((): string[] => []);
  for (const entry of missing) {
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

/** The first of them, where several are as common. */
export function commonest(counts: Iterable<[string, number]>): [string, number] | undefined {
  return [...counts].sort((left, right) => right[1] - left[1])[0];
}
