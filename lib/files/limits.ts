import { LIMITS } from "../limits.ts";

/** With these, a file of any shape is read in about half of a Worker's 128 MB. */
export const FILE_LIMITS = {
  rows: LIMITS.items,
  columns: 500,
  /** Rows times columns. */
  cells: 1_000_000,
  /** The parser holds all the cells of a row at once, before anything can count them. */
  rowLength: 128 * 1024,
  /** Counts the empty rows too. A sheet in Excel has this many. */
  lines: 2 ** 20,
  /** The rest are only counted. */
  listedProblems: 100,
} as const;
