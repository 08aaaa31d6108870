import { currencyOf, normalizeUnit } from "./units.ts";

export type Decimal = "point" | "comma";

/** A cell's value under each decimal separator, or NaN where it cannot be written so. */
export interface WrittenNumber extends Record<Decimal, number> {
  readonly unit: string | undefined;
}

/** Also bounds the work of every pattern below. */
const LONGEST_NUMBER = 64;
const WHOLE = /^-?\d+$/;
/** Most cells that are not whole: a point that cannot be one between thousands. */
const PLAIN_FRACTION = /^-?\d*\.(?:\d{1,2}|\d{4,})$/;
const PARTS =
  /^(?<sign>[-+]?) ?(?<before>[\p{L}\p{Sc}]{1,4}(?:\. | )?)?(?<innerSign>-?)(?<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?:[.,]-|\.$)?(?<exponent>[eE][-+]?\d{1,3})? ?(?<after>[sS]q\.? ?\p{L}{1,5}\.?|[\p{L}\p{Sc}%°"″℃℉][\p{L}\p{Sc}²³/.]{0,15})?$/u;
/** What follows a number and leaves it as it is: `0.5 kg (1.1 lb)`, `10,000+`, `4.1/5`. */
const AFTERWORD = /(?<=\d.*) \([^()]*\)$|(?<=\d)(?:\+| ?\/ ?(?:5|10|100)| ?★.*| out of \d+.*)$/;
const DURATION = /^(\d+) ?h(?:rs?|ours?)? ?(\d\d?) ?m(?:ins?|inutes?)?$/i;
/** Groups of two are India's, as in 1,23,456. */
const GROUPED: Record<Decimal, RegExp> = {
  point: /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/,
};

/** "5k" is 5,000. Only of money are the others as sure: "4K" is a screen, and "5M" may be metres. */
const POWERS = new Map(Object.entries({ k: "e3", K: "e3", M: "e6" }));

function toAscii(text: string): string {
  return text
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/’/g, "'")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

function magnitude(digits: string, exponent: string, decimal: Decimal): number {
  const match = GROUPED[decimal].exec(digits);
  return match ? Number(`0${match[1].replace(/\D/g, "")}.${match[2] ?? 0}${exponent}`) : Number.NaN;
}

export function parseNumber(text: string): WrittenNumber | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (WHOLE.test(text)) return { point: +text + 0, comma: +text + 0, unit: undefined };
  if (PLAIN_FRACTION.test(text)) return { point: +text + 0, comma: Number.NaN, unit: undefined };
  if (!/\p{Nd}/u.test(text)) return undefined;

  const ascii = toAscii(text).replace(AFTERWORD, "");
  const duration = DURATION.exec(ascii);
  if (duration) {
    const minutes = +duration[1] * 60 + +duration[2];
    return { point: minutes, comma: minutes, unit: "min" };
  }
  // Accountants write a negative as ($5) or as $(5).
  const unbracketed = ascii.replace(/^(\p{Sc} ?)?\((.+)\)( ?\p{Sc})?$/u, "-$1$2$3");
  const parts = PARTS.exec(unbracketed)?.groups;
  if (!parts) return undefined;
  const { sign, before, innerSign, digits, after } = parts;
  const currency = before && currencyOf(before.trim());
  // Only money goes before its number: "RTX 4060" and "SKU-12" are names.
  if ((before && !currency) || (sign && innerSign)) return undefined;
  const power = after && (after === "k" || currency) ? POWERS.get(after) : undefined;
  const suffix = power ? undefined : after && normalizeUnit(after);
  if (currency && suffix && suffix !== currency) return undefined;

  const exponent = parts.exponent ?? power ?? "";
  const direction = sign === "-" || innerSign ? -1 : 1;
  const point = direction * magnitude(digits, exponent, "point") + 0;
  const comma = direction * magnitude(digits, exponent, "comma") + 0;
  if (Number.isNaN(point) && Number.isNaN(comma)) return undefined;
  return { point, comma, unit: currency ?? suffix };
}

/** With a decimal point where that reads it, and else with a comma. NaN for no number. */
export function likelyValue(number: WrittenNumber | undefined): number {
  if (!number) return Number.NaN;
  return Number.isNaN(number.point) ? number.comma : number.point;
}

/** A code or a mark, with a whole number in its plain form: pandas writes `1.0`. */
export function plainCode(text: string): string {
  if (WHOLE.test(text)) return text;
  const number = parseNumber(text);
  const value = likelyValue(number);
  return Number.isInteger(value) && !number?.unit && !/\d{3}/.test(text) ? `${value}` : text;
}
