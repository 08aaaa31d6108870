// Changed items, packed a column for each attribute. This is a stored format.
import { Buffer } from "node:buffer";
import type { CatalogChange } from "../../model/catalog.ts";

/** A row of `items`. With no `values`, it is an item to delete. */
export interface ItemChange {
  readonly id: string;
  /** Null is unknown. */
  readonly values?: Readonly<Record<string, unknown>>;
  /** JSON text. */
  readonly meta?: string | null;
}

/** Each entry of `data` is a number times `scale` or, with a `table`, a place in that. */
interface Column {
  readonly type: keyof typeof ARRAYS;
  readonly scale: number;
  /** In base64, which D1 gives back faster than a blob. */
  readonly data: string;
  readonly table?: unknown[];
}

const ARRAYS = { i8: Int8Array, i16: Int16Array, i32: Int32Array, f64: Float64Array };
const MOST_SCALE = 1e6;
const LEFT_OUT = -1;

/** Numbers with few decimals go as small integers. All come back exactly. */
function packNumbers(numbers: readonly number[]): Column {
  let scale = 1;
  const isWhole = (number: number): boolean => Math.round(number * scale) / scale === number;
  while (scale <= MOST_SCALE && !numbers.every(isWhole)) scale *= 10;
  const largest = scale * numbers.reduce((most, number) => Math.max(most, Math.abs(number)), 0);
  const bits = [8, 16, 32].find((each) => scale <= MOST_SCALE && largest < 2 ** (each - 1) - 1);
  const type = (bits ? `i${bits}` : "f64") as Column["type"];
  const array = new ARRAYS[type](bits ? numbers.map((each) => Math.round(each * scale)) : numbers);
  return { type, scale: bits ? scale : 1, data: Buffer.from(array.buffer).toString("base64") };
}

function packColumn(values: readonly unknown[]): Column {
  if (values.every((value) => typeof value === "number")) return packNumbers(values);
  const places = new Map<unknown, number>();
  const codes = values.map((value) => {
    if (value === undefined) return LEFT_OUT;
    if (!places.has(value)) places.set(value, places.size);
    return places.get(value) as number;
  });
  return { ...packNumbers(codes), table: [...places.keys()] };
}

/** A page has a column for each attribute, and to allocate for each takes longer than to decode it. */
function unpackColumn({ type, scale, data, table }: Column, bytes: Buffer, numbers: Float64Array) {
  bytes.write(data, "base64");
  numbers.set(new ARRAYS[type](bytes.buffer as ArrayBuffer, 0, numbers.length));
  if (scale > 1) for (let row = 0; row < numbers.length; row++) numbers[row] /= scale;
  if (!table) return numbers;
  const values = Array(numbers.length);
  for (let row = 0; row < numbers.length; row++) values[row] = table[numbers[row]];
  return values;
}

/** It does not depend on the model, which may change. */
export function packPage(changes: readonly ItemChange[]): string {
  const items = changes.filter(({ values }) => values);
  const columns = new Map<string, unknown[]>();
  items.forEach(({ values }, row) => {
    for (const name in values) {
      if (!columns.has(name)) columns.set(name, Array(items.length).fill(undefined));
      (columns.get(name) as unknown[])[row] = values[name];
    }
  });
  return JSON.stringify({
    ids: items.map(({ id }) => id),
    metas: items.some(({ meta }) => meta) ? items.map(({ meta }) => meta) : [],
    columns: Array.from(columns, ([name, values]) => [name, packColumn(values)]),
    deleted: changes.filter(({ values }) => !values).map(({ id }) => id),
  });
}

export function unpackPage(page: string): CatalogChange {
  const { columns, ...change } = JSON.parse(page);
  const rows = change.ids.length;
  const bytes = Buffer.from(new Float64Array(rows).buffer);
  const cells = new Float64Array(rows * columns.length);
  const unpack = ([name, column]: [string, Column], at: number) => [
    name,
    unpackColumn(column, bytes, cells.subarray(at * rows, (at + 1) * rows)),
  ];
  return { ...change, values: Object.fromEntries(columns.map(unpack)) };
}
