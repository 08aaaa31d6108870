// Several values in one cell: `a|b`, `a, b` or `["a", "b"]`.
import { oneLine } from "./words.ts";

const BRACKETED = /^\[.*\]$|^\{.*\}$/s;
const QUOTED = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'/g;
/** As JSON and Python write them. */
const ESCAPE = /\\(?:u([\da-f]{4})|x([\da-f]{2})|[nrt]|(.))/gi;
const SEPARATORS = ["|", ";", "\n", ","];

/** Only the strongest in the column splits it, so that `Action|Kids, Family` has two parts. */
export function findSeparator(texts: readonly string[]): string {
  const counts = SEPARATORS.map((each) => texts.filter((text) => text.includes(each)).length);
  return SEPARATORS[counts.findIndex((count) => count * 2 >= Math.max(...counts, 1))] ?? ",";
}

export function isBracketed(text: string): boolean {
  return BRACKETED.test(text);
}

function withoutEscapes(text: string): string {
  return text.replace(ESCAPE, (_, long, short, plain = " ") =>
    (long ?? short) ? String.fromCharCode(Number.parseInt(long ?? short, 16)) : plain,
  );
}

export function splitList(text: string, separator: string): string[] {
  const inner = isBracketed(text) ? text.slice(1, -1) : text;
  const parts =
    inner !== text && /^\s*["']/.test(inner) && /["']\s*(?:,\s*["']|$)/.test(inner)
      ? Array.from(inner.matchAll(QUOTED), ([, double, single]) => withoutEscapes(double ?? single))
      : inner.split(separator);
  return parts.map((part) => oneLine(part.trim())).filter(Boolean);
}
