import Papa from "papaparse";

export type CsvCell = string | number | boolean | null | undefined;

/** Without it, Excel reads UTF-8 in the machine's legacy encoding. */
const BYTE_ORDER_MARK = "\ufeff";
/** OWASP's list for CSV injection, also after spaces, which some programs trim. */
const FORMULA = /^(?:[\t\r\n]|\s*[-=+@＝＋－＠])/;

/** Text that a spreadsheet would run gets a leading apostrophe. Numbers are left as they are. */
export function writeCsv(header: readonly string[], rows: readonly (readonly CsvCell[])[]): string {
  const lines = Papa.unparse([header, ...rows], {
    escapeFormulae: FORMULA,
    // A spreadsheet that splits at semicolons or tabs would otherwise start a cell inside the text.
    quotes: (cell: unknown) => typeof cell === "string" && /[;\t]/.test(cell),
  });
  return `${BYTE_ORDER_MARK}${lines}\r\n`;
}
