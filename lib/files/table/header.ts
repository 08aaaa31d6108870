// Where the table starts: under any titles, and past a row of types or units.
import { isBlank } from "../cells/gaps.ts";
import { parseNumber } from "../cells/numbers.ts";
import { knownUnit } from "../cells/units.ts";
import type { TableOptions } from "../options.ts";
import { type ProblemLog, unreadable } from "../problems.ts";
import { type Row, readRecords, type Source } from "./records.ts";

export interface Heading {
  readonly header: Row;
  /** By column, from a row of units under the header. */
  readonly units: readonly (string | undefined)[];
  /** The data is in the rows after this one. */
  readonly lastRow: number;
}

const OPENING_ROWS = 40;
/** A header may leave a few columns unnamed. A title leaves most of them. */
const NAMED_SHARE = 0.75;
const TYPE_NAME =
  /^(?:str(?:ing)?|text|char|int(?:eger)?|float|double|decimal|num(?:ber|eric)?|categor(?:y|ical)|factor|bool(?:ean)?|logical|date|object)\d{0,2}$/i;
/** Over a single column, only its words tell a header from a title. */
const LIST_HEADER = /^(?:name|title|item|id)$/i;
const MOST_LIST_TITLES = 5;
const UNSPLIT = /[;\t][^;\t]*[;\t]/;

function filled({ cells }: Row): string[] {
  return cells.filter(Boolean);
}

function countNumbers(row: Row): number {
  return filled(row).filter((cell) => parseNumber(cell)).length;
}

function openingRows(source: Source, from: number): Row[] {
  const rows: Row[] = [];
  for (const row of readRecords(source)) {
    if (row.number >= from) rows.push(row);
    if (rows.length === OPENING_ROWS) break;
  }
  return rows;
}

/** In a list of names alone, a comma is part of a name. */
export function chooseSource(source: Source): Source {
  const rows = openingRows(source, 1);
  const single = rows.filter(({ cells }) => cells.length === 1);
  const isList = single[0] === rows[0] && single.length > rows.length * NAMED_SHARE;
  const isUnsplit = single.some(({ cells }) => UNSPLIT.test(cells[0]));
  return isList && !isUnsplit && single.length < rows.length
    ? { ...source, delimiter: "\x1f" }
    : source;
}

function guessHeader(rows: readonly Row[]): number {
  if (rows.every(({ cells }) => cells.length === 1)) {
    return rows.slice(0, MOST_LIST_TITLES).findIndex(({ cells }) => LIST_HEADER.test(cells[0]));
  }
  // The second widest, since one row may have spilled over.
  const [widest, width = widest] = rows.map((row) => filled(row).length).sort((a, b) => b - a);
  return rows.findIndex((row, index) => {
    const names = filled(row);
    const unnamedIndex = Number(row.cells[0] === "" && names.length === row.cells.length - 1);
    const next = rows[index + 1];
    const namesGroups = new Set(names).size <= width / 2 && next && countNumbers(next) === 0;
    return names.length + unnamedIndex >= width * NAMED_SHARE && !namesGroups;
  });
}

function checkGuess(rows: readonly Row[], at: number, { delimiter }: TableOptions): void {
  const unsplit = rows.slice(0, at + 1).find(({ cells }) => cells.some((c) => UNSPLIT.test(c)));
  if (unsplit && !delimiter) {
    const detail = 'it is unclear what separates the cells; set "delimiter"';
    throw unreadable({ row: unsplit.number }, detail);
  }
  if (countNumbers(rows[at]) * 2 >= filled(rows[at]).length) {
    const detail =
      'has numbers where headers should be; set "headerRow" to their row, or to 0 if there are none';
    throw unreadable({ row: rows[at].number }, detail);
  }
}

function isTypeRow(row: Row): boolean {
  return filled(row).length > 1 && filled(row).every((cell) => TYPE_NAME.test(cell));
}

/** A unit stands over numbers, which tells it from a first item of size "L". */
function readUnitRow(row: Row, below: readonly Row[]): (string | undefined)[] | undefined {
  const units = row.cells.map((cell, index) =>
    below.some(({ cells }) => parseNumber(cells[index] ?? ""))
      ? knownUnit(cell.replace(/^[([]|[)\]]$/g, ""))
      : undefined,
  );
  const others = row.cells.filter((cell, index) => !units[index] && !isBlank(cell));
  const mostlyUnits = others.length === 0 || units.filter(Boolean).length > others.length;
  return mostlyUnits && countNumbers(row) === 0 ? units : undefined;
}

export function findHeading(source: Source, options: TableOptions, log: ProblemLog): Heading {
  const { headerRow } = options;
  const rows = openingRows(source, headerRow ?? 1);
  if (headerRow && rows[0]?.number !== headerRow) {
    throw unreadable({ row: headerRow }, 'is empty; set "headerRow" to the row with the headers');
  }
  if (rows.length === 0) throw unreadable({}, "the file is empty; send a header and rows under it");
  if (headerRow === 0) {
    const width = Math.max(...rows.map(({ cells }) => cells.length));
    return { header: { number: 0, cells: Array(width).fill("") }, units: [], lastRow: 0 };
  }
  const at = headerRow ? 0 : Math.max(guessHeader(rows), 0);
  if (!headerRow) checkGuess(rows, at, options);
  for (const { number } of rows.slice(0, at)) {
    log.add("note", { row: number }, 'was skipped as a title; if it is not, set "headerRow"');
  }

  const [header, next, ...below] = rows.slice(at);
  const units = next && (isTypeRow(next) ? [] : readUnitRow(next, below));
  if (!units) return { header, units: [], lastRow: header.number };
  log.add("note", { row: next.number }, "was read as the columns' types or units, not as data");
  return { header, units, lastRow: next.number };
}
