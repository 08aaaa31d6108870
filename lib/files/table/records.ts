// Text to rows of cells. Nothing is kept: whoever needs the rows twice parses twice.
import Papa from "papaparse";
import { Problem } from "../../problem.ts";
import { FILE_LIMITS } from "../limits.ts";
import type { TableOptions } from "../options.ts";
import { unreadable } from "../problems.ts";

export interface Row {
  /** As a spreadsheet numbers it: a line break inside quotes starts no new row. */
  readonly number: number;
  readonly cells: string[];
}

export interface Source {
  readonly text: string;
  readonly delimiter: string;
  readonly newline: "\n" | "\r";
}

const DELIMITERS = { tab: "\t", semicolon: ";", comma: ",", pipe: "|" };
const CHUNK = 64 * 1024;
/** Excel obeys this line, and does not show it as a row. */
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i;
/** A title has no delimiter, and would count against the right one. */
const UNDELIMITED_LINE = /^[^,;\t|"\r\n]*(?:\r\n?|\n)/gm;

export function openSource(whole: string, { delimiter }: TableOptions): Source {
  const [separatorLine = "", declared] = SEPARATOR_LINE.exec(whole) ?? [];
  const text = whole.slice(separatorLine.length);
  const { meta } = Papa.parse(text.slice(0, CHUNK).replace(UNDELIMITED_LINE, "\n").trimStart(), {
    delimiter: delimiter ? DELIMITERS[delimiter] : declared,
    delimitersToGuess: [...Object.values(DELIMITERS), ", ", "; "],
    skipEmptyLines: "greedy",
    preview: 1,
  });
  // Cells are trimmed, so "\n" also serves for "\r\n" and for a mix of the two.
  return { text, delimiter: meta.delimiter, newline: meta.linebreak === "\r" ? "\r" : "\n" };
}

function tooLarge(detail: string): Problem {
  return new Problem("too-large", detail);
}

/** Visits each row that is not empty, until `visit` returns false. */
export function forEachRecord(source: Source, visit: (row: Row) => unknown): void {
  const { text, delimiter, newline } = source;
  let number = 0;
  let fed = 0;
  const chunk = ({ data, errors, meta }: Papa.ParseResult<string[]>, parser: Papa.Parser): void => {
    for (const [index, raw] of data.entries()) {
      if (++number > FILE_LIMITS.lines) {
        throw tooLarge(`the file has over ${FILE_LIMITS.lines} rows; delete the empty ones`);
      }
      if (errors[0]?.row === index) {
        const detail = 'a quoted cell does not end at its closing quote; write a " inside it as ""';
        throw unreadable({ row: number }, detail);
      }
      const cells = raw.map((cell) => cell.trim());
      const width = cells.findLastIndex(Boolean) + 1;
      if (width > FILE_LIMITS.columns) {
        throw tooLarge(`row ${number} has ${width} columns; keep at most ${FILE_LIMITS.columns}`);
      }
      if (width > 0 && visit({ number, cells }) === false) {
        parser.abort();
        return;
      }
    }
    fed = Math.min(fed + CHUNK, text.length);
    if (fed - meta.cursor > FILE_LIMITS.rowLength) {
      const detail = `is over ${FILE_LIMITS.rowLength} characters; shorten it, or close its quote`;
      throw tooLarge(`row ${number + 1} ${detail}`);
    }
  };
  // The typings offer chunks for files alone, but strings are read by the same streamer.
  Papa.parse(text, { delimiter, newline, chunkSize: CHUNK, chunk } as Papa.ParseConfig<string[]>);
}
