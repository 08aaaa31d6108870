// A date is a number of years, so that 2 July 2024 is 2024.5 and compares with a bare 2019.

export type DateOrder = "dmy" | "mdy";

/** A cell's value in each order, or NaN where it cannot be read so. */
type WrittenDate = Record<DateOrder, number>;

const LONGEST_DATE = 40;
const TIME = /[T ,]+\d\d?:\d\d.*/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(\d{4})-(0[1-9]|1[0-2])$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4})$/;
const MONTH_NAME =
  /^(?:\d\d?[- ])?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?[- ,]+(?:\d\d?[ ,]+)?(?:\d{4}|(?<=\d-\w{3}-)\d\d)$/i;
/** Excel's rule: 29 is 2029, and 30 is 1930. */
const CENTURY_TURN = 30;
/** Enough to tell two days apart. */
const PRECISION = 1e4;

function toYears(time: number): number {
  const year = new Date(time).getUTCFullYear();
  const [start, end] = [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
  return Math.round((year + (time - start) / (end - start)) * PRECISION) / PRECISION;
}

function fromParts(year: number, month: number, day: number): number {
  const time = Date.UTC(year < CENTURY_TURN ? year + 2000 : year, month - 1, day);
  return new Date(time).getUTCMonth() === month - 1 ? toYears(time) : Number.NaN;
}

function readings(date: string): [dmy: number, mdy?: number] {
  const [, first, separator, second, year] = YEAR_LAST.exec(date) ?? [];
  if (year) {
    const monthFirst = separator === "." ? Number.NaN : fromParts(+year, +first, +second);
    return [fromParts(+year, +second, +first), monthFirst];
  }
  const parts = YEAR_FIRST.exec(date)?.slice(1).filter(Boolean).map(Number);
  if (parts) return [fromParts(parts[0], parts[1], parts[2] ?? 1)];
  return [MONTH_NAME.test(date) ? toYears(Date.parse(`${date} UTC`)) : Number.NaN];
}

export function parseDate(text: string): WrittenDate | undefined {
  if (text.length > LONGEST_DATE || !/\d\d/.test(text)) return undefined;
  const [dmy, mdy = dmy] = readings(text.replace(TIME, "").replace(/(?<=\d)(?:st|nd|rd|th)/, ""));
  return Number.isNaN(dmy) && Number.isNaN(mdy) ? undefined : { dmy, mdy };
}
