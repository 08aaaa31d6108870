import { LIMITS } from "../limits.ts";
import { sum, type Vector } from "../math/vector.ts";
import type { Context } from "./context.ts";
import type { ModelDefinition } from "./definition.ts";
import type { InlineOption } from "./items.ts";
import type { Model } from "./model.ts";
import { type Cells, type Factors, toCells, toFactors, toValues } from "./values.ts";

/** How many items a model with this many attributes can hold. */
export function itemCapacity({ attributes }: ModelDefinition): number {
  return Math.min(LIMITS.items, Math.floor(LIMITS.catalogCells / attributes.length));
}

const GROWTH = 1.1;

/** Options packed a row each, so that a large catalog fits in memory and scores quickly. */
export class Catalog {
  readonly model: Model;
  readonly ids: (string | undefined)[] = [];
  /** JSON text, until a reply needs it. */
  readonly #metas: (string | undefined)[] = [];
  readonly #rows = new Map<string, number>();
  /** Kept for a catalog that is small enough to be weighed whole. */
  #factors: Factors[] = [];
  /** Row-major, with a column for each attribute. */
  cells: Vector;

  constructor(model: Model, expectedSize: number) {
    this.model = model;
    this.cells = new Float64Array(expectedSize * model.encodings.length);
  }

  static of(model: Model, options: readonly InlineOption[]): Catalog {
    const catalog = new Catalog(model, options.length);
    for (const option of options) catalog.addOption(option);
    return catalog;
  }

  get size(): number {
    return this.ids.length;
  }

  add(id: string | undefined, cells: Cells, meta: string | undefined): void {
    if (this.size * cells.length === this.cells.length) {
      const larger = new Float64Array(Math.ceil(GROWTH * (this.size + 1)) * cells.length);
      larger.set(this.cells);
      this.cells = larger;
    }
    if (id !== undefined) this.#rows.set(id, this.size);
    this.cells.set(cells, this.size * cells.length);
    this.#metas.push(meta);
    this.ids.push(id);
  }

  addOption({ id, values, meta, missing }: InlineOption): void {
    this.add(id, toCells(this.model, values, missing), JSON.stringify(meta));
  }

  copyRow(source: Catalog, row: number): void {
    this.add(source.ids[row], source.cellsAt(row), source.#metas[row]);
  }

  rowOf(id: string): number | undefined {
    return this.#rows.get(id);
  }

  cellsAt(row: number): Cells {
    const width = this.model.encodings.length;
    return this.cells.subarray(row * width, (row + 1) * width);
  }

  /** The attributes that the model gained, or changed the type of, since the row was stored. */
  missingAt(row: number): string[] | undefined {
    const { encodings } = this.model;
    const missing: string[] = [];
    for (let column = 0; column < encodings.length; column++) {
      const cell = this.cells[row * encodings.length + column];
      if (Number.isNaN(cell)) missing.push(encodings[column].attribute.name);
    }
    return missing.length > 0 ? missing : undefined;
  }

  /** An unknown factor takes the mean of these rows' known ones. The vectors must not be changed. */
  factorsAt(rows: readonly number[], context: Context | undefined): Factors[] {
    if (context || rows.length < this.size) return this.#encode(rows, context);
    if (this.#factors.length < this.size)
      this.#factors = this.#encode([...this.ids.keys()], undefined);
    return rows.map((row) => this.#factors[row]);
  }

  #encode(rows: readonly number[], context: Context | undefined): Factors[] {
    const factors = rows.map((row) => toFactors(this.model, this.cellsAt(row), context));
    for (let k = 0; k < this.model.factorCount; k++) {
      if (!factors.some((each) => Number.isNaN(each[k]))) continue;
      const known = factors.map((each) => each[k]).filter((entry) => !Number.isNaN(entry));
      const mean = sum(known) / Math.max(known.length, 1);
      for (const each of factors) if (Number.isNaN(each[k])) each[k] = mean;
    }
    return factors;
  }

  metaTextAt(row: number): string | undefined {
    return this.#metas[row];
  }

  metaAt(row: number): unknown {
    const meta = this.#metas[row];
    return meta === undefined ? undefined : JSON.parse(meta);
  }

  optionAt(row: number): InlineOption {
    const values = toValues(this.model, this.cellsAt(row));
    return { id: this.ids[row], values, meta: this.metaAt(row), missing: this.missingAt(row) };
  }
}
