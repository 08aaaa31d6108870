// What large things take in V8, from counts alone, so that a request is served or refused alike on
// any isolate. `npm run bench:memory` checks that these are enough.
import { LAYOUT_LIMITS } from "../layout/limits.ts";
import { MEGABYTE } from "../limits.ts";
import type { Catalog } from "../model/catalog.ts";
import type { Model } from "../model/model.ts";
import { createJsonScale, recordBytes, textBytes } from "./json-size.ts";

const DOUBLE = Float64Array.BYTES_PER_ELEMENT;
/** An item's strings and its map entry, beside their characters. */
const BYTES_PER_ITEM = 64;
/** Quotes, a colon and a comma. */
const PUNCTUATION = 4;
/** Characters of a double in full, and of a usual value. */
const DIGITS = { share: 20, value: 8 };

export function catalogBytes({ encodings }: Model, items: number): number {
  return items * (DOUBLE * encodings.length + BYTES_PER_ITEM);
}

function namesBytes({ encodings }: Model): number {
  return encodings.reduce((sum, { attribute }) => sum + textBytes(attribute.name) + PUNCTUATION, 0);
}

/** Of one option's values as JSON. */
export function optionTextBytes(model: Model): number {
  let bytes = namesBytes(model);
  for (const { attribute } of model.encodings)
    bytes +=
      attribute.type === "category" ? Math.max(...attribute.values.map(textBytes)) : DIGITS.value;
  return bytes;
}

/** An answer's JSON, that of its statement, and that of its batch. */
const ANSWER_COPIES = 3;

/** Of options on their way into the log, each with all its values. */
export function answersBytes(model: Model, options: number): number {
  return options * (recordBytes(model.encodings.length) + ANSWER_COPIES * optionTextBytes(model));
}

/** A history's text, what that is parsed into, and the solver's program, against the text. */
export const HISTORY_WORK = 6;

/** A reply is a string, and then UTF-8. */
const REPLY_COPIES = 2;
/** A ranked item's object, and the text of its fields' names, its score and its probability. */
const BYTES_PER_RANKED = 64 + REPLY_COPIES * 70;

/** What rows bring to a reply of their own: ids, meta and the names of missing values. */
const echoes = new WeakMap<Catalog, { total: number; largest: number }>();

function weighEchoes(catalog: Catalog): { total: number; largest: number } {
  const weigh = createJsonScale();
  let [total, largest] = [0, 0];
  for (let row = 0; row < catalog.size; row++) {
    const meta = catalog.metaTextAt(row) ?? "";
    const text = textBytes(`${catalog.ids[row]}${meta}${catalog.missingAt(row) ?? ""}`);
    const bytes = REPLY_COPIES * text + weigh(meta);
    total += bytes;
    largest = Math.max(largest, bytes);
  }
  return { total, largest };
}

export function rankingBytes(catalog: Catalog, rows: number, isExplained: boolean): number {
  const echo = echoes.get(catalog) ?? weighEchoes(catalog);
  echoes.set(catalog, echo);
  const { length } = catalog.model.encodings;
  const shares =
    recordBytes(length) + REPLY_COPIES * (namesBytes(catalog.model) + DIGITS.share * length);
  const own = BYTES_PER_RANKED + (isExplained ? shares : 0);
  return rows * own + Math.min(echo.total, rows * echo.largest);
}

/** An option's factors are kept sparse, for the search, and in full, for questions. */
const BYTES_PER_OPTION_FACTOR = 10 + DOUBLE;
/** Its place in the tree, and the objects around its vectors. */
const BYTES_PER_OPTION = 256;

export function layoutBytes(model: Model, definition: string): number {
  // Only a `meta` with a width of its own makes this too many.
  const options = Math.min(definition.split('"width":').length, LAYOUT_LIMITS.options);
  const factors = options * (BYTES_PER_OPTION_FACTOR * model.factorCount + BYTES_PER_OPTION);
  return createJsonScale()(definition) + catalogBytes(model, options) + factors;
}

/** At the limits of lib/files, and for each byte of a file of one-digit cells. */
const FILE = { most: 48 * MEGABYTE, perByte: 24 };
/** The text, in two bytes a character at worst, lives as long as any cell that was cut from it. */
const BYTES_PER_FILE_BYTE = 2;

export function readingBytes(fileBytes: number): number {
  return Math.min(FILE.most, FILE.perByte * fileBytes);
}

export function rowsBytes(fileBytes: number, rows: number, columns: number): number {
  return BYTES_PER_FILE_BYTE * fileBytes + rows * (BYTES_PER_ITEM + recordBytes(columns));
}

/** At the bounds of a sample, and for each factor of an answer with ten options. */
const POPULATION = { most: 56 * MEGABYTE, perFactor: 500 };

export function populationBytes({ factorCount }: Model, answers: number): number {
  return Math.min(POPULATION.most, POPULATION.perFactor * factorCount * answers);
}
