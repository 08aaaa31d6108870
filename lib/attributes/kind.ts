// What a kind of attribute provides. Learning and ranking see only its field.
import { z } from "zod";
import type { Curve } from "../math/curve.ts";
import { sum, type Vector } from "../math/vector.ts";
import { nameSchema } from "../model/fields.ts";

export type Value = number | boolean | string | string[];

/** Null is an unknown value. */
export type Values = Record<string, Value | null>;

export const commonFields = {
  name: nameSchema,
  better: z
    .enum(["higher", "lower"])
    .optional()
    .describe("Which end everyone prefers. Without it, the direction is learned too."),
  by: nameSchema
    .optional()
    .describe("A context. The attribute gets a weight for each of its values."),
};

/** A sparse attribute has no better end, and does not vary by a context. One that lists `values` is dense. */
export function takesNoOrder(message: string) {
  return z.superRefine<{ better?: string; by?: string; values?: unknown }>((attribute, context) => {
    for (const key of ["better", "by"] as const)
      if (attribute[key] && !attribute.values)
        context.addIssue({ code: "custom", message, path: [key] });
  });
}

export const scaleSchema = z
  .object({
    width: z
      .number()
      .optional()
      .describe("Of a number: the difference that counts as a large one."),
    quantiles: z
      .array(z.number())
      .optional()
      .describe("Of a number: values that cut the items into equal parts. Outliers are left out."),
    shares: z
      .array(z.number())
      .optional()
      .describe("Of a boolean or a listed category: the share of items with each value."),
    perItem: z.number().optional().describe("Of tags: how many an item has."),
    variety: z.number().optional().describe("Of tags or an open category: how many are common."),
  })
  .meta({ id: "Scale" });

/** How an attribute's values are spread over the items. */
export type Scale = z.infer<typeof scaleSchema>;

/** One number that a weight multiplies. It spans about 1, and has a stated better end up. */
export interface Factor {
  readonly curve: Curve;
  /** Means the same in any version of the model, so that a population outlasts changes to it. */
  readonly label: readonly string[];
  /** Factor units per natural unit, or 1 where that has no meaning. */
  readonly slope: number;
  /** True where its weight stays at or above zero. */
  readonly directed: boolean;
  /** Of its weight, over users. */
  readonly variance: number;
  /** Set on a bend, which adds to a straight line: the weight that it is expected to have. */
  readonly bend?: number;
}

/** An attribute's factors, and where its values lie. */
export interface Basis {
  /** They share their knots. Bends come last. */
  readonly factors: readonly Factor[];
  /** Cells that stand for the items, in rising order, each with its share of them. */
  readonly cells: readonly number[];
  readonly shares: readonly number[];
  /** The lowest and highest cell of a usual item. */
  readonly ends: readonly [number, number];
  /** False where nothing says how large a difference is large. */
  readonly isScaled: boolean;
  /** True for a curve over a range that has no items and no better end. */
  readonly isDial?: boolean;
}

interface Named {
  readonly name: string;
  readonly type: string;
  readonly better?: "higher" | "lower";
  readonly by?: string;
  readonly default?: Value;
}

interface Reader {
  readonly attribute: Named;
  /** What a value must be, for a message. */
  readonly expected: string;
}

/** An attribute whose value is one number, its cell. Every user has a weight for each factor. */
export interface DenseField extends Reader {
  readonly isSparse: false;
  /** Of one that has a weight for each value: those values, whose places are its cells. */
  readonly levels?: readonly string[];
  /** The gap between the cells that a value can have, from `origin` up. 0 for any number. */
  readonly step: number;
  readonly origin: number;
  /** NaN for a value that it cannot read. */
  toCell(value: unknown): number;
  toValue(cell: number): Value;
  /** `sample` is a fair part of `cells`, with no NaN, in rising order. */
  measure(sample: Vector, cells: Vector): Scale;
  /** With at most `bends` bends. */
  basis(scale: Scale | undefined, bends: number): Basis;
}

/** An attribute whose value is some labels out of thousands. A user has weights for those they met. */
export interface SparseField extends Reader {
  readonly isSparse: true;
  /** Undefined for a value that it cannot read. No label is there twice. */
  toLabels(value: unknown): readonly string[] | undefined;
  toValue(labels: string[]): Value;
}

export type Field = DenseField | SparseField;

export function signOf({ better }: Pick<Named, "better">): number {
  return better === "lower" ? -1 : 1;
}

/** Three significant binary digits, so that one item seldom changes it. */
export function roughly(amount: number): number {
  const unit = 2 ** Math.floor(Math.log2(amount) - 2);
  return amount > 0 ? Math.round(amount / unit) * unit : 0;
}

/** The scale of an attribute whose cells are 0, 1 and so on. */
export function countLevels(sample: Vector, levels: number): Scale {
  const counts = new Array<number>(levels).fill(0);
  for (const cell of sample) counts[cell]++;
  return { shares: counts.map((count) => roughly(count / sample.length)) };
}

/** The basis of such an attribute. With no scale, every level is as common. */
export function levelBasis(factors: Factor[], levels: number, scale: Scale | undefined): Basis {
  const cells = Array.from({ length: levels }, (_, level) => level);
  const counts = cells.map((level) => scale?.shares?.[level] ?? 1);
  const total = sum(counts);
  const shares = counts.map((count) => count / total);
  return { factors, cells, shares, ends: [0, levels - 1], isScaled: true };
}
