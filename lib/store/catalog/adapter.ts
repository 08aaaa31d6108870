// A catalog that changes in place, over one that is built whole for each model.
import { Catalog as Built } from "../../model/catalog.ts";
import type { Attribute } from "../../model/definition.ts";
import { createModel, type Model } from "../../model/model.ts";
import { type Cells, toCells } from "../../model/values.ts";

export interface CatalogChange {
  readonly ids: readonly string[];
  readonly metas: readonly (string | null | undefined)[];
  readonly values: Readonly<Record<string, ArrayLike<unknown>>>;
  readonly deleted?: readonly string[];
}

export class Catalog {
  readonly #rows = new Map<string, { cells: Cells; meta: string | undefined }>();
  readonly #reader: Model;
  #built: Built | undefined;

  constructor(attributes: readonly Attribute[], _expectedSize: number) {
    const plain = attributes.map((each) => ({ ...each, by: undefined }));
    this.#reader = createModel({ attributes: plain, learner: "bayesian" });
  }

  get bytes(): number {
    return this.#rows.size * (200 + 16 * this.#reader.encodings.length);
  }

  update(changes: Iterable<CatalogChange>): void {
    for (const { ids, metas, values, deleted = [] } of changes) {
      const columns = Object.entries(values);
      ids.forEach((id, row) => {
        const given = columns.flatMap(([name, all]) =>
          all[row] === undefined ? [] : [[name, all[row]]],
        );
        const cells = toCells(this.#reader, Object.fromEntries(given));
        this.#rows.set(id, { cells, meta: metas[row] ?? undefined });
      });
      for (const id of deleted) this.#rows.delete(id);
      this.#built = undefined;
    }
  }

  builtFor(model: Model): Built {
    if (this.#built?.model === model) return this.#built;
    this.#built = new Built(model, this.#rows.size);
    const rows = [...this.#rows].sort(([left], [right]) => {
      let at = 0;
      while (at < left.length && left[at] === right[at]) at++;
      return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
    });
    for (const [id, { cells, meta }] of rows) this.#built.add(id, cells, meta);
    return this.#built;
  }
}
