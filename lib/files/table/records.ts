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
const SAMPLE = 64 * 1024;
/** Excel obeys this line, and does not show it as a row. */
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i;
/** A title has no delimiter, and would count against the right one. */
const UNDELIMITED_LINE = /(?<=^|\n|\r(?!\n))[^,;\t|"\r\n]*(?:\r\n?|\n)/g;

const OLD_MAC = /^[^\r\n]*\r(?!\r?\n)/;

export function openSource(whole: string, { delimiter }: TableOptions): Source {
  const [separatorLine = "", declared] = SEPARATOR_LINE.exec(whole) ?? [];
  const text = whole.slice(separatorLine.length);
  const { meta } = Papa.parse(text.slice(0, SAMPLE).replace(UNDELIMITED_LINE, ""), {
    delimiter: delimiter ? DELIMITERS[delimiter] : declared,
    delimitersToGuess: [...Object.values(DELIMITERS), ", ", "; "],
    skipEmptyLines: "greedy",
    preview: 1,
  });
  // Cells are trimmed, so "\n" also serves for "\r\n" and for a mix of the two.
  return { text, delimiter: meta.delimiter, newline: OLD_MAC.test(text) ? "\r" : "\n" };
}

function tooLarge(detail: string): Problem {
  return new Problem("too-large", detail);
}

type Batch = Papa.ParseResult<string[]>;

/**
 * The whole rows in the first chunk of `text`. Left to itself, the parser goes from chunk to chunk
 * by recursion, which keeps them all in memory, and lets one row grow without end.
 */
function parseChunk(text: string, { delimiter, newline }: Source): Batch {
  const batches: Batch[] = [];
  const chunk = (batch: Batch, parser: Papa.Parser): void => {
    batches.push(batch);
    parser.abort();
  };
  // The typings offer chunks for files alone, but strings are read by the same streamer.
  const config = { delimiter, newline, chunkSize: FILE_LIMITS.rowLength, chunk };
  Papa.parse(text, config as Papa.ParseConfig<string[]>);
  return batches[0];
}

/** The rows that are not empty, each up to its last cell that is not, with the cells trimmed. */
export function* readRecords(source: Source): Generator<Row> {
  let number = 0;
  for (let rest = source.text; rest; ) {
    // Joined files have a byte order mark at each seam, which the parser drops without counting.
    rest = rest.replace(/^\ufeff+/, "");
    const { data, errors, meta } = parseChunk(rest, source);
    if (rest && data.length === 0) {
      const detail = `is over ${FILE_LIMITS.rowLength} characters; shorten it, or close its quote`;
      throw tooLarge(`row ${number + 1} ${detail}`);
    }
    for (const [index, raw] of data.entries()) {
      if (++number > FILE_LIMITS.lines) {
        throw tooLarge(`the file has over ${FILE_LIMITS.lines} rows; delete the empty ones`);
      }
      if (errors[0]?.row === index) {
        const detail = 'a quoted cell does not end at its closing quote; write a " inside it as ""';
        throw unreadable({ row: number }, detail);
      }
      const width = raw.findLastIndex((cell) => cell.trim()) + 1;
      if (width > FILE_LIMITS.columns) {
        throw tooLarge(`row ${number} has ${width} columns; keep at most ${FILE_LIMITS.columns}`);
      }
      if (width > 0) yield { number, cells: raw.slice(0, width).map((cell) => cell.trim()) };
    }
    rest = rest.slice(meta.cursor);
  }
}
