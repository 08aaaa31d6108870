// `where`: conditions on attributes' values. An unknown value meets none.
import { z } from "zod";
import type { DenseField, Field } from "../attributes/kind.ts";
import { LIMITS } from "../limits.ts";
import type { Vector } from "../math/vector.ts";
import type { Catalog } from "../model/catalog.ts";
import { byName, listOf } from "../model/fields.ts";
import { describeIssues } from "../model/issues.ts";
import type { LabelLists } from "../model/labels.ts";
import type { Model } from "../model/model.ts";
import { checkValue, findField } from "../model/values.ts";
import { type Path, Problem } from "../problem.ts";
import { countSteps } from "../work.ts";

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

/** JSON drops what is undefined, so the library does too. */
function givenEntries(object: object): [string, unknown][] {
  return Object.entries(object).filter(([, value]) => value !== undefined);
}

/** Each condition in full, checked against its attribute. */
export function readWhere(model: Model, where: Where, root: Path): [Field, Condition][] {
  return givenEntries(where).map(([name, entry]) => {
    const field = findField(model, name, root);
    if (Array.isArray(entry)) {
      const detail =
        'cannot be a list; use {"in": [...]} for any of them or, with tags, {"has": [...]} for all';
      throw new Problem("invalid", detail, [...root, name]);
    }
    const { data, error } = entrySchema.safeParse(entry);
    if (error) throw describeIssues(error.issues, pathTo([...root, name], entry), [...root, name]);
    const condition: Condition =
      typeof data === "object" ? Object.fromEntries(givenEntries(data)) : { in: [data] };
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

/** `lt`, `lte`, `gt` and `gte`, as cells. */
function boundsOf(field: DenseField, condition: Condition): number[] {
  return BOUNDS.map((key, index) =>
    key in condition ? field.toCell(condition[key]) : index < 2 ? Infinity : -Infinity,
  );
}

export function cellTest(field: DenseField, condition: Condition): (cell: number) => boolean {
  const [lt, lte, gt, gte] = boundsOf(field, condition);
  const among = condition.in && new Set(condition.in.map(field.toCell));
  return (cell) =>
    cell < lt && cell <= lte && cell > gt && cell >= gte && (among?.has(cell) ?? true);
}

// These two move the rows that pass to the front of `rows`, and give how many those are. Whether a
// row passes cannot be predicted, so their loops do not branch on it.

function keepCells(
  rows: Int32Array,
  cells: Vector,
  field: DenseField,
  condition: Condition,
): number {
  const [lt, lte, gt, gte] = boundsOf(field, condition);
  const among = condition.in?.map(field.toCell);
  // One value is a range, and only several take a look-up for each row.
  const [low, high] =
    among?.length === 1 ? [Math.max(gte, among[0]), Math.min(lte, among[0])] : [gte, lte];
  const listed = among && among.length !== 1 ? new Set(among) : undefined;
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    const cell = cells[row];
    rows[count] = row;
    count +=
      +(cell < lt) & +(cell <= high) & +(cell > gt) & +(cell >= low) & +(listed?.has(cell) ?? true);
  }
  return count;
}

function keepLabels(
  rows: Int32Array,
  cells: Vector,
  lists: LabelLists,
  condition: Condition,
): number {
  const [ANY, ALL] = [1, 2];
  const marks = new Uint8Array(lists.labels.length);
  const needed = new Set([condition.has ?? []].flat());
  for (const [labels, mark] of [[condition.in ?? [], ANY] as const, [needed, ALL] as const]) {
    for (const label of labels) {
      const code = lists.codeOf(String(label));
      if (code !== undefined) marks[code] |= mark;
    }
  }
  const [{ starts, codes }, { size }] = [lists, needed];
  let count = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (Number.isNaN(cells[row])) continue;
    const list = cells[row] | 0;
    let seen = condition.in ? 0 : ANY;
    let found = 0;
    for (let k = starts[list], end = starts[list + 1]; k < end; k++) {
      seen |= marks[codes[k]];
      found += marks[codes[k]] >> 1;
    }
    rows[count] = row;
    count += +(found === size) & seen;
  }
  return count;
}

/** The rows that meet every condition, in a list of their own. Labels take longest, so they come last. */
export function filterRows(
  catalog: Catalog,
  rows: Int32Array,
  conditions: readonly [Field, Condition][],
): Int32Array {
  let kept = rows.slice();
  const quickFirst = conditions.toSorted(([left], [right]) => +left.isSparse - +right.isSparse);
  for (const [field, condition] of quickFirst) {
    const column = catalog.attributes.findIndex(({ name }) => name === field.attribute.name);
    const cells = catalog.column(column);
    countSteps(kept.length);
    const count = field.isSparse
      ? keepLabels(kept, cells, catalog.lists[column] as LabelLists, condition)
      : keepCells(kept, cells, field, condition);
    kept = kept.subarray(0, count);
  }
  return kept;
}
