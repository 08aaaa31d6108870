// `where`: conditions on attributes' values. An unknown value meets none.
import { z } from "zod";
import type { DenseField, Field } from "../attributes/kind.ts";
import { LIMITS } from "../limits.ts";
import type { Catalog } from "../model/catalog.ts";
import { byName, listOf } from "../model/fields.ts";
import { describeIssues } from "../model/issues.ts";
import type { LabelLists } from "../model/labels.ts";
import type { Model } from "../model/model.ts";
import { checkValue, findField } from "../model/values.ts";
import { type Path, Problem } from "../problem.ts";

const valueSchema = z.union([z.number(), z.boolean(), z.string()]);
const listSchema = listOf(valueSchema, 0, LIMITS.filterValues);

const conditionSchema = z
  .strictObject({
    lt: valueSchema,
    lte: valueSchema,
    gt: valueSchema,
    gte: valueSchema,
    in: listSchema.describe("One of these. For tags: at least one."),
    has: z.union([z.string(), listSchema]).describe("For tags: all of these."),
  })
  .partial();

const entrySchema = z.union([valueSchema, conditionSchema]);

export type Condition = z.infer<typeof conditionSchema>;
export type Where = Record<string, z.infer<typeof entrySchema>>;

const { $schema: _, ...entries } = z.toJSONSchema(entrySchema);

export const whereSchema = byName<Where[string]>(
  "Only candidates whose values meet these conditions. A bare value means equal.",
  entries,
);

const BOUNDS = ["lt", "lte", "gt", "gte"] as const;

/** Each condition in full, checked against its attribute. */
export function readWhere(model: Model, where: Where, root: Path): [Field, Condition][] {
  return Object.entries(where).map(([name, entry]) => {
    const field = findField(model, name, root);
    const { data, error } = entrySchema.safeParse(entry);
    if (error) throw describeIssues(error.issues, pathTo([...root, name], entry), [...root, name]);
    const condition = typeof data === "object" ? data : { in: [data] };
    const isOrdered = !field.isSparse && (!field.levels || field.attribute.better);
    const misfit = BOUNDS.find((key) => key in condition && !isOrdered);
    if (misfit) {
      const detail = 'needs a number, or a category with "better"; use "in"';
      throw new Problem("invalid", detail, [...root, name, misfit]);
    }
    if (condition.has !== undefined && !field.isSparse)
      throw new Problem("invalid", 'is for tags; use "in"', [...root, name, "has"]);
    for (const value of Object.values(condition).flat())
      if (!field.isSparse || typeof value !== "string") checkValue(field, value, root);
    return [field, condition];
  });
}

/** An input that has `value` at the path. */
function pathTo(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

export function cellTest(field: DenseField, condition: Condition): (cell: number) => boolean {
  const [lt, lte, gt, gte] = BOUNDS.map((key, index) =>
    key in condition ? field.toCell(condition[key]) : index < 2 ? Infinity : -Infinity,
  );
  const among = condition.in && new Set(condition.in.map(field.toCell));
  return (cell) =>
    cell < lt && cell <= lte && cell > gt && cell >= gte && (among?.has(cell) ?? true);
}

function labelTest(lists: LabelLists, condition: Condition): (cell: number) => boolean {
  const [ANY, ALL] = [1, 2];
  const marks = new Uint8Array(lists.labels.length);
  const needed = new Set([condition.has ?? []].flat());
  for (const [labels, mark] of [[condition.in ?? [], ANY] as const, [needed, ALL] as const]) {
    for (const label of labels) {
      const code = lists.codeOf(String(label));
      if (code !== undefined) marks[code] |= mark;
    }
  }
  const [{ starts, codes }, count, needsAny] = [lists, needed.size, condition.in !== undefined];
  return (cell) => {
    if (Number.isNaN(cell)) return false;
    let seen = 0;
    let found = 0;
    for (let at = starts[cell | 0], end = starts[(cell | 0) + 1]; at < end; at++) {
      seen |= marks[codes[at]];
      found += marks[codes[at]] >> 1;
    }
    return found === count && (!needsAny || (seen & ANY) > 0);
  };
}

/** The rows that meet every condition, in a list of their own. */
export function filterRows(
  catalog: Catalog,
  rows: Int32Array,
  conditions: readonly [Field, Condition][],
): Int32Array {
  const kept = rows.slice();
  let count = kept.length;
  for (const [field, condition] of conditions) {
    const column = catalog.attributes.findIndex(({ name }) => name === field.attribute.name);
    const cells = catalog.column(column);
    const test = field.isSparse
      ? labelTest(catalog.lists[column] as LabelLists, condition)
      : cellTest(field, condition);
    const before = count;
    count = 0;
    // Whether a row passes cannot be predicted, so the loop does not branch on it.
    for (let at = 0; at < before; at++) {
      const row = kept[at];
      kept[count] = row;
      count += +test(cells[row]);
    }
  }
  return kept.subarray(0, count);
}
