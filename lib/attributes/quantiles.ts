// Where the bulk of a column of numbers lies.
import { sum, type Vector } from "../math/vector.ts";
import type { Scale } from "./kind.ts";

/** Enough to place a sweet spot within a few percent, and few enough to keep a state short. */
export const PARTS = 16;
/** In spans of the middle half of the distinct values. A log-normal column keeps 99.7% within it. */
const FENCE = 10;
/** More items than this beyond a fence are a group of their own, and no mistake. */
const MOST_OUTLIERS = 0.15;
/** Values that agree to here differ by rounding alone, as 0.3 and 0.1 + 0.2 do. */
const DIGITS = 12;
/** Less than this is no difference either, as between 0 and 1e-20. */
const LEAST_DIFFERENCE = 1e-12;

function differ(low: number, high: number): boolean {
  return high - low >= Math.max(LEAST_DIFFERENCE, Math.abs(high) * 10 ** -DIGITS);
}

/** Distinct values set the fences, so that a column of mostly zeros keeps its others. */
function fencesOf(sample: Vector): [number, number] {
  const values = sample.filter((value, index) => index === 0 || differ(sample[index - 1], value));
  const quarter = Math.ceil((values.length - 1) / 4);
  const [lower, upper] = [values[quarter], values[values.length - 1 - quarter]];
  const reach = FENCE * (upper - lower);
  const outliers = sample.filter((value) => value < lower - reach || value > upper + reach);
  return reach > 0 && outliers.length <= MOST_OUTLIERS * sample.length
    ? [lower - reach, upper + reach]
    : [-Infinity, Infinity];
}

/** To a power of ten that is small beside `gap`, so that one item seldom moves it. */
function roundBeside(value: number, gap: number): number {
  if (!(gap > 0)) return value;
  const unit = 10 ** Math.floor(Math.log10(gap / 2));
  return Number((Math.round(value / unit) * unit).toPrecision(DIGITS));
}

/** A width may pass that of an even spread by this much, and by more where few items tell it. */
const LEEWAY = { always: 1.3, items: 20 };

/** `sample` is a fair part of `cells`, in rising order. `stated` counts as far as the items bear it out. */
export function measureNumbers(sample: Vector, cells: Vector, stated?: readonly number[]): Scale {
  const [floor, ceiling] = fencesOf(sample);
  let [low, high] = [Infinity, -Infinity];
  for (let row = 0; row < cells.length; row++) {
    const value = cells[row];
    if (value < low && value >= floor) low = value;
    if (value > high && value <= ceiling) high = value;
  }
  if (!differ(low, high)) return { quantiles: [low] };
  const bulk = sample.filter((value) => value >= floor && value <= ceiling);
  const mean = sum(bulk) / bulk.length;
  const evenWidth = Math.sqrt((12 * sum(bulk.map((value) => (value - mean) ** 2))) / bulk.length);
  const widest = (LEEWAY.always + LEEWAY.items / bulk.length) * (evenWidth || high - low);
  const span = stated ? stated[1] - stated[0] : high - low;
  const exact = Array.from({ length: PARTS + 1 }, (_, part) =>
    part % PARTS === 0 ? (part ? high : low) : bulk[Math.round((part / PARTS) * (bulk.length - 1))],
  );
  const quantiles = exact.map((value, part) =>
    roundBeside(value, Math.min(value - exact[part - 1], exact[part + 1] - value)),
  );
  return { width: span <= widest ? span : Number(widest.toPrecision(2)), quantiles };
}
