import { parseNumber } from "./numbers.ts";

/** "None" is not here: it is a value of many categories, and as a number it may mean 0. */
const BLANK =
  /^(?:[-–—−?.]{0,3}|n\/a|n\.?a\.?|<na>|nan|null|\\N|#(?:n\/a|div\/0!|value!|ref!|name\?|num!|null!))$/i;

export function isBlank(text: string): boolean {
  return BLANK.test(text);
}

/** NaN unless the text is one number whatever the decimal separator. */
function certainValue(text: string): number {
  const { point = Number.NaN, comma = Number.NaN } = parseNumber(text) ?? {};
  if (Number.isNaN(point)) return comma;
  return Number.isNaN(comma) || comma === point ? point : Number.NaN;
}

/** A marker such as -1 also finds "-1.00", since a column's format applies to it too. */
export function createGapTest(markers: readonly string[]): (text: string) => boolean {
  if (markers.length === 0) return isBlank;
  const words = new Set(markers.map((marker) => marker.toLowerCase()));
  const numbers = new Set(markers.map(certainValue).filter(Number.isFinite));
  return (text) =>
    isBlank(text) || words.has(text.toLowerCase()) || numbers.has(certainValue(text));
}
