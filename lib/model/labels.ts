/** The lists of labels in one column of a catalog. A cell is the number of its list. */
export class LabelLists {
  /** By code. */
  readonly labels: string[] = [];
  readonly #codes = new Map<string, number>();
  /** List n has the codes from `starts[n]` up to `starts[n + 1]`. */
  starts: Int32Array = new Int32Array(2);
  codes: Int32Array = new Int32Array(1);
  #count = 0;
  /** By code: the list of that label alone, which all rows of a category share. */
  readonly #singles: number[] = [];
  #characters = 0;

  /** A label's string, its map entry and its place in two arrays take about 80 bytes. */
  get bytes(): number {
    const { starts, codes, labels } = this;
    return starts.byteLength + codes.byteLength + 80 * labels.length + 2 * this.#characters;
  }

  codeOf(label: string): number | undefined {
    return this.#codes.get(label);
  }

  add(labels: readonly string[]): number {
    const codes = labels.map((label) => this.#codes.get(label) ?? this.#name(label));
    if (codes.length !== 1) return this.#append(codes);
    if (this.#singles[codes[0]] < 0) this.#singles[codes[0]] = this.#append(codes);
    return this.#singles[codes[0]];
  }

  at(cell: number): string[] {
    const codes = this.codes.subarray(this.starts[cell], this.starts[cell + 1]);
    return Array.from(codes, (code) => this.labels[code]);
  }

  #name(label: string): number {
    this.#codes.set(label, this.labels.length);
    this.#characters += label.length;
    this.#singles.push(-1);
    return this.labels.push(label) - 1;
  }

  #append(codes: readonly number[]): number {
    const start = this.starts[this.#count];
    this.codes = withRoom(this.codes, start + codes.length);
    this.starts = withRoom(this.starts, this.#count + 2);
    this.codes.set(codes, start);
    this.starts[this.#count + 1] = start + codes.length;
    return this.#count++;
  }
}

function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(Math.ceil(1.5 * length));
  larger.set(array);
  return larger;
}
