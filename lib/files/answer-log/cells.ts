// The columns and cells of exported answers. Each cell reads back as exactly what was written.
import { Problem, quote } from "../../problem.ts";

/** A column for each attribute follows. `details` and `option_details` hold all the rest, as JSON. */
export const COLUMNS = [
  "user",
  "answer_id",
  "answer_type",
  "answered_at",
  "option",
  "item",
  "chosen",
  "rating",
  "details",
  "option_details",
] as const;

/** Text that would come back changed: trimmed, guarded against a spreadsheet, or taken for JSON. */
const NOT_PLAIN = /^$|^[\s"\-=+@＝＋－＠]|\s$|[\p{Cc}\p{Cs}]/u;

export type Fields = Record<string, unknown>;

export function toText(text: string): string {
  return NOT_PLAIN.test(text) ? JSON.stringify(text) : text;
}

export function fromText(cell: string): unknown {
  return cell.startsWith('"') ? fromJson(cell) : cell;
}

/** A spreadsheet saves `true` in capitals. */
export function fromJson(cell: string): unknown {
  try {
    return JSON.parse(/^(true|false)$/i.test(cell) ? cell.toLowerCase() : cell);
  } catch {
    throw new Problem("invalid", `${quote(cell)} is not as it was exported; export it again`);
  }
}
