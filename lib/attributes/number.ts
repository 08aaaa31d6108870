import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { line, throughPoints } from "../math/curve.ts";
import { nameSchema, numberSchema } from "../model/fields.ts";
import { TUNING } from "../tuning.ts";
import {
  type Basis,
  commonFields,
  type DenseField,
  type Factor,
  type Scale,
  signOf,
} from "./kind.ts";
import { measureNumbers, PARTS } from "./quantiles.ts";

const rangeSchema = z
  .tuple([numberSchema, numberSchema])
  .refine(
    ([low, high]) => high - low >= LIMITS.narrowestRange,
    `must be [low, high], with high at least ${LIMITS.narrowestRange} above low`,
  )
  .meta({
    minItems: 2,
    maxItems: 2,
    description: "The values to expect. Others are valid too.",
  });

const schema = z.strictObject({
  ...commonFields,
  type: z.literal("number"),
  range: rangeSchema.optional(),
  step: numberSchema.positive().optional().describe("Between the settings that questions offer."),
  shape: z
    .enum(["curve", "line"])
    .optional()
    .describe("`curve`, the default, lets a taste bend. With `line`, each unit counts the same."),
  unit: nameSchema.optional().describe("Such as `kg`. A file's cells are converted to it."),
  default: numberSchema.optional(),
});

type NumberAttribute = z.infer<typeof schema>;

/** A way for a taste to leave the straight line. `rank` runs from 0 to 1, towards any better end. */
interface Bend {
  readonly name: string;
  readonly height: (rank: number) => number;
  readonly directed: boolean;
  readonly mean: number;
  readonly variance: number;
}

/** The most useful first, since a large model has room for few. */
function bendsOf({ better }: NumberAttribute, isDial: boolean): Bend[] {
  const bend = (name: string, height: Bend["height"], mean: number, deviation: number): Bend => ({
    name,
    height,
    directed: better !== undefined,
    mean,
    variance: deviation ** 2,
  });
  if (better) {
    return [
      bend("rank", (rank) => rank, 0, TUNING.rankDeviation),
      bend("floor", (rank) => Math.min(0, rank / TUNING.floorReach - 1), 0, TUNING.floorDeviation),
    ];
  }
  const hump = (rank: number): number => 4 * rank * (1 - rank);
  // Scaled so that it spans 1, as the others do.
  const lean = (rank: number): number => 2.6 * hump(rank) * (rank - 0.5);
  if (isDial) {
    return [
      bend("peak", hump, TUNING.dialPeakMean, TUNING.dialPeakDeviation),
      bend("lopsided", lean, 0, TUNING.lopsidedDeviation),
    ];
  }
  return [
    bend("peak", hump, TUNING.peakMean, TUNING.peakDeviation),
    bend("rank", (rank) => rank, 0, TUNING.freeRankDeviation),
  ];
}

/** Of a range with no items and no better end. Its best setting is a knot, so it has more. */
const DIAL_PARTS = 48;

/**
 * In widths, how far a curve with a better end goes on past the items, and how steeply. It soon
 * stops rising, or a typing mistake would top every list.
 */
const TAIL = { length: 2, worse: 1, better: 0.05 };

interface Knot {
  readonly value: number;
  /** Where the straight factor takes it to be. */
  readonly straight: number;
  readonly rank: number;
}

/** A value that fills several parts is one knot, at their middle. */
function knotsOf(attribute: NumberAttribute, quantiles: readonly number[], width: number): Knot[] {
  const last = quantiles.length - 1;
  const knots = [...new Set(quantiles)].map((value) => ({
    value,
    straight: value,
    rank: (quantiles.indexOf(value) + quantiles.lastIndexOf(value)) / (2 * last),
  }));
  const beyond = ({ value, rank }: Knot, side: number): Knot[] => {
    const stated = side * ((attribute.range?.[Number(side > 0)] ?? value) - value);
    const inRange = value + side * Math.max(0, Math.min(stated, width));
    const outer = inRange === value ? [] : [{ value: inRange, straight: inRange, rank }];
    if (!attribute.better) return outer;
    const length = side * TAIL.length * width;
    const steepness = side === signOf(attribute) ? TAIL.better : TAIL.worse;
    return [...outer, { value: inRange + length, straight: inRange + steepness * length, rank }];
  };
  return [...beyond(knots[0], -1).reverse(), ...knots, ...beyond(knots[knots.length - 1], 1)];
}

function basisOf(attribute: NumberAttribute, scale: Scale | undefined, room: number): Basis {
  const { range, better, shape } = attribute;
  const even = (range ?? [0, 1]).reduce((low, high) => high - low);
  const evenly = (parts: number): number[] =>
    Array.from({ length: parts + 1 }, (_, part) =>
      Number(((range?.[0] ?? 0) + (even * part) / parts).toPrecision(15)),
    );
  const isDial = !scale && !better && range !== undefined && shape !== "line";
  const spread = evenly(isDial ? DIAL_PARTS : PARTS);
  const cells = scale?.quantiles ?? evenly(PARTS);
  const quantiles = scale?.width ? cells : range && spread;
  const width = scale?.width ?? even;
  const slope = signOf(attribute) / width;
  const directed = better !== undefined;
  const straight = {
    label: [],
    slope,
    directed,
    variance: directed || isDial ? TUNING.directedVariance : 1,
  };
  const bends = quantiles && shape !== "line" ? bendsOf(attribute, isDial).slice(0, room) : [];
  const knots = quantiles && bends.length > 0 ? knotsOf(attribute, quantiles, width) : undefined;
  const through = (height: (knot: Knot) => number): Factor["curve"] =>
    knots ? throughPoints(knots.map((knot) => [knot.value, height(knot)])) : line(slope);
  const factors = [
    { ...straight, curve: through((knot) => slope * knot.straight) },
    ...bends.map(({ name, height, mean, ...prior }) => ({
      ...prior,
      curve: through(({ rank }) => height(better === "lower" ? 1 - rank : rank)),
      label: [name],
      slope: 1,
      bend: mean,
    })),
  ];
  // The two ends stand for few items each, as the tails beyond the other quantiles are thin.
  const inner = cells.length - 2;
  const counts = cells.map((_, part): number =>
    inner < 1 || (part > 0 && part <= inner) ? 1 : 0.25,
  );
  const total = counts.reduce((sum, count) => sum + count);
  const [low, high] = [(quantiles ?? spread)[0], (quantiles ?? spread).at(-1) as number];
  return {
    factors,
    cells,
    shares: counts.map((count) => count / total),
    ends: [low, high],
    isScaled: quantiles !== undefined,
    isDial,
  };
}

function field(attribute: NumberAttribute): DenseField {
  return {
    attribute,
    isSparse: false,
    expected: `a finite number within ±${LIMITS.magnitude.toExponential()}`,
    step: attribute.step ?? 0,
    origin: attribute.range?.[0] ?? 0,
    toCell: (value) =>
      typeof value === "number" && Math.abs(value) <= LIMITS.magnitude ? value : Number.NaN,
    toValue: (cell) => cell,
    measure: (sample, cells) => measureNumbers(sample, cells, attribute.range),
    basis: (scale, bends) => basisOf(attribute, scale, bends),
  };
}

export const number = { schema, field };
