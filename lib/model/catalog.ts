import { type Attribute, fieldsOf } from "../attributes/index.ts";
import type { Field, Value } from "../attributes/kind.ts";
import { LIMITS } from "../limits.ts";
import { pieceOf } from "../math/curve.ts";
import type { Vector } from "../math/vector.ts";
import type { ModelDefinition } from "./definition.ts";
import { own } from "./fields.ts";
import type { InlineOption, Item } from "./items.ts";
import { LabelLists } from "./labels.ts";

/** How many items a model with this many attributes can hold. */
export function itemCapacity({ attributes }: ModelDefinition): number {
  return Math.min(LIMITS.items, Math.floor(LIMITS.catalogCells / attributes.length));
}

/** Items to add or replace, a column for each attribute, and then ids to delete. */
export interface CatalogChange {
  readonly ids: readonly string[];
  /** JSON text. */
  readonly metas: readonly (string | null | undefined)[];
  /** Undefined takes the attribute's default, and null is unknown. */
  readonly values: Readonly<Record<string, ArrayLike<unknown>>>;
  readonly deleted?: readonly string[];
}

/** An option as a catalog gives it back: with its known values, and the names of the others. */
export interface CatalogOption extends InlineOption {
  readonly values: Record<string, Value>;
}

/** By code point, which is the order of the service's database. It settles ties and questions. */
export function compareIds(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left.charCodeAt(at) === right.charCodeAt(at)) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** Beside an id without these, JavaScript's own order is that of `compareIds`, and far quicker. */
const HIGH_UNITS = /[\ud800-\uffff]/;

interface Kept {
  /** What it was worked out for. */
  readonly key: unknown;
  readonly found: Uint8Array | Vector;
  readonly find: (row: number) => number;
}

function gather(target: Vector | Uint8Array, source: Vector, order: Int32Array): void {
  for (let to = 0; to < order.length; to++) target[to] = source[order[to]];
}

function countPassed(counts: Uint8Array, cells: Vector, knot: number, size: number): void {
  for (let row = 0; row < size; row++) counts[row] += +(knot <= cells[row]);
}

const GROWTH = 1.1;
/** An item's two strings, their slots and its appeal, beside their characters. */
const BYTES_PER_ITEM = 56;

/** Options packed a column for each attribute, so that many fit in memory and score quickly. */
export class Catalog {
  readonly attributes: readonly Attribute[];
  readonly fields: readonly Field[];
  readonly ids: (string | undefined)[] = [];
  /** For each sparse attribute, what its cells stand for. */
  readonly lists: readonly (LabelLists | undefined)[];
  /** What others have worked out from the rows. It is emptied when they change. */
  derived = new WeakMap<object, unknown>();
  /** JSON text, until a reply needs it. */
  readonly #metas: (string | undefined)[] = [];
  /** NaN is an unknown value. */
  readonly #columns: Vector[];
  /** What scoring has worked out for each row, by column or of the ids. `update` keeps it up. */
  readonly #kept = new Map<number | "ids", Kept>();
  /** The rows up to here are in the order of their ids. The map has the others. */
  #sorted = 0;
  readonly #unsorted = new Map<string, number>();
  #characters = 0;
  /** The rows that the columns have room for. */
  #room: number;

  constructor(attributes: readonly Attribute[], expectedSize = 0) {
    this.attributes = attributes;
    this.#room = expectedSize;
    this.fields = fieldsOf(attributes);
    this.lists = this.fields.map(({ isSparse }) => (isSparse ? new LabelLists() : undefined));
    // One buffer, since a layout has a small catalog for each node, and a buffer costs more than a few cells.
    const cells = new Float64Array(expectedSize * attributes.length);
    this.#columns = attributes.map((_, at) =>
      cells.subarray(at * expectedSize, (at + 1) * expectedSize),
    );
  }

  /** In the order given. */
  static of(attributes: readonly Attribute[], options: readonly Partial<Item>[]): Catalog {
    const catalog = new Catalog(attributes, options.length);
    for (const option of options) catalog.add(option);
    return catalog;
  }

  get size(): number {
    return this.ids.length;
  }

  /** Roughly, with the two bytes a cell that scoring adds. */
  get bytes(): number {
    const cells = this.#columns.reduce((total, { length }) => total + 10 * length, 0);
    const labels = this.lists.reduce((total, lists) => total + (lists?.bytes ?? 0), 0);
    return cells + labels + BYTES_PER_ITEM * this.size + this.#characters;
  }

  /** It must not be changed, nor kept past a change of the catalog. */
  column(index: number): Vector {
    return this.#columns[index].subarray(0, this.size);
  }

  /** `pieceOf` for each cell of a column. */
  pieces(column: number, knots: readonly number[]): Uint8Array {
    const cells = this.#columns[column];
    const find = (row: number): number => pieceOf(knots, cells[row]);
    return this.#keep(column, knots.join(), Uint8Array, find, (found, size) => {
      // A pass for each of the few knots has no branch, and so beats a search for each cell.
      for (const knot of knots) countPassed(found, cells, knot, size);
    });
  }

  /** `find` for each row's id. It runs again for all of them only when `key` changes. */
  byId(key: object, find: (id: string | undefined) => number): Vector {
    return this.#keep("ids", key, Float64Array, (row) => find(this.ids[row])).subarray(
      0,
      this.size,
    );
  }

  rowOf(id: string): number | undefined {
    const row = this.#placeOf(id);
    return row < this.#sorted && this.ids[row] === id ? row : this.#unsorted.get(id);
  }

  /** As the last row. */
  add({ id, values, meta, missing }: Partial<Item>): void {
    this.#kept.clear();
    const row = this.#append(id, JSON.stringify(meta));
    this.attributes.forEach(({ name }, column) => {
      this.#write(column, row, missing?.includes(name) ? null : own(values, name));
    });
  }

  /** As the last row, from a catalog with the same attributes. */
  copy(source: Catalog, from: number): void {
    this.#kept.clear();
    const row = this.#append(source.ids[from], source.#metas[from]);
    this.#columns.forEach((cells, column) => {
      if (this.lists[column]) this.#write(column, row, source.valueAt(from, column) ?? null);
      else cells[row] = source.#columns[column][from];
    });
  }

  /** Applies changes in their order, and leaves the rows in the order of their ids. */
  update(changes: Iterable<CatalogChange>): this {
    const deleted = new Set<number>();
    for (const { ids, metas, values, deleted: gone = [] } of changes) {
      const rows = ids.map((id, index) => this.#place(id, metas[index] ?? undefined));
      if (deleted.size > 0) for (const row of rows) deleted.delete(row);
      const isRun = rows.every((row, at) => row === rows[0] + at);
      this.attributes.forEach(({ name }, column) => {
        const given = own(values, name);
        if (isRun && this.#takesWhole(column, given)) this.#columns[column].set(given, rows[0]);
        else for (let at = 0; at < rows.length; at++) this.#write(column, rows[at], given?.[at]);
      });
      for (const { found, find } of this.#kept.values())
        for (const row of rows) found[row] = find(row);
      for (const row of gone.map((id) => this.rowOf(id))) if (row !== undefined) deleted.add(row);
    }
    if (deleted.size > 0 || this.#unsorted.size > 0) this.#settle(deleted);
    this.derived = new WeakMap();
    return this;
  }

  /** Undefined if it is unknown. */
  valueAt(row: number, column: number): Value | undefined {
    const cell = this.#columns[column][row];
    const field = this.fields[column];
    if (Number.isNaN(cell)) return undefined;
    return field.isSparse ? field.toValue(this.lists[column]?.at(cell) ?? []) : field.toValue(cell);
  }

  missingAt(row: number): string[] | undefined {
    const missing = this.attributes.filter((_, column) => Number.isNaN(this.#columns[column][row]));
    return missing.length > 0 ? missing.map(({ name }) => name) : undefined;
  }

  metaTextAt(row: number): string {
    return this.#metas[row] ?? "";
  }

  metaAt(row: number): unknown {
    const meta = this.#metas[row];
    return meta === undefined ? undefined : JSON.parse(meta);
  }

  valuesAt(row: number): Record<string, Value> {
    const values: Record<string, Value> = {};
    this.attributes.forEach(({ name }, column) => {
      const value = this.valueAt(row, column);
      if (value !== undefined) values[name] = value;
    });
    return values;
  }

  optionAt(row: number): CatalogOption {
    const values = this.valuesAt(row);
    return { id: this.ids[row], values, meta: this.metaAt(row), missing: this.missingAt(row) };
  }

  #keep<Found extends Kept["found"]>(
    slot: number | "ids",
    key: unknown,
    Column: new (length: number) => Found,
    find: Kept["find"],
    findAll = (found: Found, size: number): void => {
      for (let row = 0; row < size; row++) found[row] = find(row);
    },
  ): Found {
    const known = this.#kept.get(slot);
    if (known && known.key === key) return known.found as Found;
    const found = new Column(this.#room);
    findAll(found, this.size);
    this.#kept.set(slot, { key, found, find });
    return found;
  }

  /** The first sorted row whose id is not before this one. */
  #placeOf(id: string): number {
    const isPlain = !HIGH_UNITS.test(id);
    let low = 0;
    for (let high = this.#sorted; low < high; ) {
      const middle = (low + high) >> 1;
      const other = this.ids[middle] as string;
      if (isPlain ? other < id : compareIds(other, id) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #comesLast(id: string): boolean {
    const last = this.ids[this.size - 1];
    return this.#sorted === this.size && (last === undefined || compareIds(last, id) < 0);
  }

  #place(id: string, meta: string | undefined): number {
    const row = this.#comesLast(id) ? undefined : this.rowOf(id);
    if (row === undefined) return this.#append(id, meta);
    this.#characters += (meta?.length ?? 0) - (this.#metas[row]?.length ?? 0);
    this.#metas[row] = meta;
    return row;
  }

  #append(id: string | undefined, meta: string | undefined): number {
    const row = this.size;
    if (row === this.#room) {
      this.#kept.clear();
      this.#room = Math.ceil(GROWTH * (row + 8));
      this.#columns.forEach((cells, column) => {
        this.#columns[column] = new Float64Array(this.#room);
        this.#columns[column].set(cells);
      });
    }
    if (id !== undefined && this.#comesLast(id)) this.#sorted++;
    else if (id !== undefined) this.#unsorted.set(id, row);
    this.#characters += (id?.length ?? 0) + (meta?.length ?? 0);
    this.#metas.push(meta);
    this.ids.push(id);
    return row;
  }

  /** Packed numbers were checked when they were stored, so a column that keeps one as it is keeps all. */
  #takesWhole(column: number, given: unknown): given is Float64Array {
    const field = this.fields[column];
    return given instanceof Float64Array && !field.isSparse && field.toCell(given[0]) === given[0];
  }

  #write(column: number, row: number, given: unknown): void {
    const field = this.fields[column];
    const value = given === undefined ? field.attribute.default : given;
    if (field.isSparse) {
      const labels = field.toLabels(value);
      this.#columns[column][row] = (labels && this.lists[column]?.add(labels)) ?? Number.NaN;
    } else this.#columns[column][row] = field.toCell(value);
  }

  /** Merges the unsorted rows into the sorted ones, and closes the gaps of the deleted. */
  #settle(deleted: ReadonlySet<number>): void {
    const late = [...this.#unsorted.keys()];
    late.sort(late.some((id) => HIGH_UNITS.test(id)) ? compareIds : undefined);
    const [order, isGone] = [new Int32Array(this.size - deleted.size), new Uint8Array(this.size)];
    for (const row of deleted) {
      isGone[row] = 1;
      this.#characters -= (this.ids[row]?.length ?? 0) + (this.#metas[row]?.length ?? 0);
    }
    let [next, count] = [0, 0];
    const takeSorted = (end: number): void => {
      for (; next < end; next++) if (!isGone[next]) order[count++] = next;
    };
    for (const id of late) {
      const row = this.#unsorted.get(id) as number;
      takeSorted(this.#placeOf(id));
      if (!isGone[row]) order[count++] = row;
    }
    takeSorted(this.#sorted);
    const spare = new Float64Array(this.size);
    const kept = Array.from(this.#kept.values(), ({ found }) => found);
    for (const cells of [...this.#columns, ...kept]) {
      spare.set(cells.subarray(0, this.size));
      gather(cells, spare, order);
    }
    for (const texts of [this.ids, this.#metas]) {
      const before = texts.slice();
      for (let to = 0; to < order.length; to++) texts[to] = before[order[to]];
      texts.length = order.length;
    }
    this.#unsorted.clear();
    this.#sorted = this.size;
  }
}

/** What `work` gives for the catalog's present rows, worked out once for each `key`. */
export function derive<T>(catalog: Catalog, key: object, work: () => T): T {
  if (!catalog.derived.has(key)) catalog.derived.set(key, work());
  return catalog.derived.get(key) as T;
}
