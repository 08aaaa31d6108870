import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { drawColumns, FAMILIES } from "../../bench/sliders/cases.ts";
import {
  largestGap,
  literalFigure2,
  sampledFigure2,
  spearman,
} from "../../bench/sliders/reference.ts";
import { seededRandom } from "../../lib/math/random.ts";
import { TRADEOFF_METHODS, tradeoffMatrix } from "../../lib/sliders/tradeoffs.ts";

const UNKNOWN = Number.NaN;
/** One size for each way that swap-distance is computed, and one with runs of several items. */
const SIZES = [5, 9, 30, 1001];

const columnsOf = (...lists) => lists.map((list) => Float64Array.from(list));
const spread = (items) => Float64Array.from({ length: items }, (_, item) => item / (items - 1));
const identity = (size) => [...Array(size).keys()].map((i, _, all) => all.map((j) => +(i === j)));
const swapDistance = (columns) => tradeoffMatrix("swap-distance", columns);
const correlation = (columns) => tradeoffMatrix("correlation", columns);

function cases(mostItems) {
  const items = fc.integer({ min: 1, max: mostItems });
  return fc
    .tuple(fc.constantFrom(...FAMILIES), fc.integer({ min: 2, max: 6 }), items, fc.nat())
    .map(([family, attributes, count, seed]) =>
      drawColumns(family, attributes, count, seededRandom(String(seed))),
    );
}

describe.each(TRADEOFF_METHODS)("the %s matrix", (method) => {
  it("couples nothing without items, or with one attribute", () => {
    expect(tradeoffMatrix(method, [])).toEqual([]);
    expect(tradeoffMatrix(method, columnsOf([], []))).toEqual(identity(2));
    expect(tradeoffMatrix(method, [spread(5)])).toEqual([[1]]);
  });

  it.each(SIZES)("gives no trade-offs to an attribute unknown for all %i items", (items) => {
    const [x, y] = drawColumns("even", 2, items, seededRandom("unknown"));
    const [[, xy], [yx]] = tradeoffMatrix(method, [x, y]);
    expect(tradeoffMatrix(method, [x, x.map(() => UNKNOWN), y])).toEqual([
      [1, 0, xy],
      [0, 1, 0],
      [yx, 0, 1],
    ]);
  });

  it.each(SIZES)("repeats itself at %i items, within [-1, 1], and leaves its input", (items) => {
    const columns = drawColumns("mixed", 12, items, seededRandom("repeat"));
    columns[3][1] = UNKNOWN;
    const copy = structuredClone(columns);
    const matrix = tradeoffMatrix(method, columns);
    expect(columns).toEqual(copy);
    expect(tradeoffMatrix(method, copy)).toEqual(matrix);
    expect(matrix.flat().every((entry) => Math.abs(entry) <= 1)).toBe(true);
  });
});

describe("correlation", () => {
  it("equals a textbook Spearman", async () => {
    const property = fc.property(cases(60), (columns) => {
      const expected = columns.map((x, i) => columns.map((y, j) => (i === j ? 1 : spearman(x, y))));
      expect(largestGap(correlation(columns), expected)).toBeLessThan(1e-12);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it.each([2, 9, 100_000])("tells a rival from an ally over %i items", (items) => {
    const x = spread(items);
    expect(correlation([x, x.map((value) => 1 - value), x])[0]).toEqual([1, -1, 1]);
  });

  it("is 0 for one item, equal items and a constant attribute", () => {
    expect(correlation(columnsOf([0.2], [0.9]))).toEqual(identity(2));
    expect(correlation(columnsOf([0.2, 0.2, 0.2], [0.9, 0.9, 0.9]))).toEqual(identity(2));
    expect(correlation(columnsOf([0, -0, UNKNOWN], [1, 2, 3]))).toEqual(identity(2));
  });

  it("gives an unknown value the middle rank", () => {
    const [gapped, other] = columnsOf([1, 2, 3, 4, UNKNOWN], [1, 2, 3, 4, 5]);
    // The centred ranks are (-1.5, -0.5, 0.5, 1.5, 0) and (-2, -1, 0, 1, 2).
    expect(correlation([gapped, other])[0][1]).toBeCloseTo(5 / Math.sqrt(5 * 10), 12);
  });
});

describe("swap-distance", () => {
  it("equals a literal run of Figure 2 up to 8 items", async () => {
    const property = fc.property(cases(8), (columns) => {
      expect(largestGap(swapDistance(columns), literalFigure2(columns))).toBeLessThan(1e-12);
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });

  it.each(FAMILIES)("is within 0.05 of a long sampled run on %s columns", (family) => {
    const random = seededRandom(`test/${family}`);
    for (const items of [9, 9, 10, 10, 11, 40, 300]) {
      for (const attributes of [2, 6]) {
        const columns = drawColumns(family, attributes, items, random);
        const reference = sampledFigure2(columns, 20_000, random);
        expect(largestGap(swapDistance(columns), reference)).toBeLessThan(0.05);
      }
    }
  });

  it("is within 0.05 of closed forms at 100,000 items", () => {
    const zeros = new Float64Array(100_000);
    const entry = (...columns) => swapDistance(columns)[0][1];
    // 1 / p beats 0.5 / q when p < 2 q, which is three times in four.
    expect(entry(zeros.with(7, 1), zeros.with(8, 0.5))).toBeCloseTo(0.75 - 0.25, 1);
    // 1 / p beats a constant sum of 1 / 20,000 in the first fifth of the places.
    const harmonic = zeros.reduce((total, _, index) => total + 1 / (index + 1), 0);
    const constant = zeros.map(() => 1 / 20_000 / harmonic);
    expect(entry(zeros.with(7, 1), constant)).toBeCloseTo(0.2 - 0.8, 1);
  });

  it.each(SIZES)("cannot tell a rival from an ally over %i items", (items) => {
    const x = spread(items);
    const matrix = swapDistance([x, x.map((value) => 1 - value), x]);
    expect(largestGap(matrix, identity(3))).toBeLessThan(items <= 8 ? 1e-12 : 0.05);
  });

  it.each(SIZES)("ties sums that differ only by rounding, over %i items", (items) => {
    const x = spread(items);
    const rounded = x.map((value) => value + 0.1 + 0.2 - 0.3);
    expect(rounded).not.toEqual(x);
    expect(swapDistance([x, rounded, x])).toEqual(identity(3));
  });

  it.each([1, ...SIZES])("orders the attributes by value over %i equal items", (items) => {
    const columns = [0.9, 0.2, 0.5].map((value) => new Float64Array(items).fill(value));
    expect(swapDistance(columns)).toEqual([
      [1, 1, 0.5],
      [-1, 1, -0.5],
      [-0.5, 0.5, 1],
    ]);
  });

  it.each(SIZES)("reads an unknown value as the mean of the other %i", (known) => {
    const x = [...spread(known)];
    expect(swapDistance(columnsOf([...x, UNKNOWN], [...x, 0.5]))).toEqual(identity(2));
  });
});
