import { Problem, quote, quoteList } from "../../problem.ts";
import { parseNumber } from "../cells/numbers.ts";
import { digest } from "../digest.ts";
import { FILE_LIMITS } from "../limits.ts";
import type { TableOptions } from "../options.ts";
import type { ProblemLog } from "../problems.ts";
import { chooseSource, findHeading } from "./header.ts";
import { type Column, labelOf, nameColumns, nameKey } from "./names.ts";
import { openSource, type Row, readRecords } from "./records.ts";
import { readText } from "./text.ts";

export interface Table {
  readonly columns: readonly Column[];
  readonly hasCommas: boolean;
  /** Parses the data rows anew, each with a cell for every column. Tells `log` of those left out. */
  forEachRow(visit: (row: Row) => void, log?: ProblemLog): void;
}

const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|average|mean|summe|gesamt|totale|totaal) ?:?$/i;
const LONGEST_FOOTER = 20;
/** In a narrower table, a lone cell is as likely an item with a gap. */
const FEWEST_COLUMNS_FOR_NOTES = 3;
const CODE_FENCE = "```";

function isFooter({ cells }: Row, named: number): boolean {
  const first = cells.findIndex(Boolean);
  if (TOTAL.test(cells[first])) {
    return cells.slice(first + 1).every((cell) => !cell || parseNumber(cell));
  }
  return cells.length === 1 && (named >= FEWEST_COLUMNS_FOR_NOTES || cells[0] === CODE_FENCE);
}

export function readTable(bytes: Uint8Array, options: TableOptions, log: ProblemLog): Table {
  const source = chooseSource(openSource(readText(bytes, options.encoding, log), options));
  const heading = findHeading(source, options, log);
  const columns = nameColumns(heading, log);
  const headers = heading.header.cells;
  const named = headers.filter(Boolean).length;
  const width = columns.length;

  const forEachRow: Table["forEachRow"] = (visit, rowLog) => {
    const emit = (row: Row): void => {
      const { number, cells } = row;
      if (cells.length > width) {
        const detail = `has no header; add one, or put quotes around any cell that holds ${quote(source.delimiter)}`;
        rowLog?.add("error", { row: number, value: cells.at(-1) }, detail);
        return;
      }
      while (cells.length < width) cells.push("");
      visit(row);
    };
    // Notes and totals are known for what they are only once no data follows them.
    const footer: Row[] = [];
    for (const row of readRecords(source)) {
      if (row.number <= heading.lastRow) continue;
      if (named > 0 && headers.every((header, index) => header === (row.cells[index] ?? ""))) {
        rowLog?.add("note", { row: row.number }, "was skipped, since it repeats the header");
        continue;
      }
      footer.push(row);
      const held = isFooter(row, named) ? LONGEST_FOOTER : 0;
      while (footer.length > held) emit(footer.shift() as Row);
    }
    for (const { number, cells } of footer) {
      const detail = "was skipped as a note or total; if it is data, move it up";
      rowLog?.add("note", { row: number, value: cells.find(Boolean) }, detail);
    }
  };
  return { columns, hasCommas: source.delimiter.trim() === ",", forEachRow };
}

/** The rows that `keep` accepts. It is given each one's place among all the rows. */
export function filterRows(table: Table, keep: (row: Row, place: number) => boolean): Table {
  const forEachRow: Table["forEachRow"] = (visit) => {
    let place = 0;
    table.forEachRow((row) => keep(row, place++) && visit(row));
  };
  return { ...table, forEachRow };
}

/** The column that an option names. */
export function findColumn({ columns }: Table, name: string, option: string): Column {
  const key = nameKey(name);
  const column =
    columns.find(({ header }) => header === name) ??
    columns.find((each) => nameKey(each.name) === key || nameKey(each.header) === key);
  if (column) return column;
  const detail = `there is no column ${quote(name)}; use ${quoteList(columns.map(labelOf))}`;
  throw new Problem("invalid", detail, [option]);
}

/** An option's entries. A comma separates them, unless it is part of a column's name. */
export function splitEntries({ columns }: Table, given: readonly string[] = []): string[] {
  const names = columns.flatMap(({ header, name }) => [header, name]);
  const withCommas = names.filter((name) => name.includes(",")).sort((a, b) => b.length - a.length);
  const protect = (text: string, name: string): string =>
    text.replaceAll(name, () => name.replaceAll(",", "\0"));
  const entries = given.flatMap((text) => withCommas.reduce(protect, text).split(","));
  if (entries.length > FILE_LIMITS.columns) {
    throw new Problem("invalid", `an option may list at most ${FILE_LIMITS.columns} entries`);
  }
  return entries.map((entry) => entry.replaceAll("\0", ",").trim()).filter(Boolean);
}

/** Tells rows apart by all that they say, in any order of columns. An index says nothing. */
export function createRowDigest({ columns }: Table): (row: Row) => string {
  const named = columns
    .filter(({ header }) => header || !columns.some((each) => each.header))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const seed = digest(named.map(({ name, unit = "" }) => name + unit).join("\0"));
  return ({ cells }) => digest(seed + named.map(({ index }) => cells[index]).join("\0"));
}
