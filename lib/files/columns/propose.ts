// Attributes from a file alone. Which end is `better` is never guessed.

import type { Attribute } from "../../attributes/index.ts";
import { sum } from "../../math/vector.ts";
import { isLabel } from "../../model/fields.ts";
import { findSeparator, isBracketed, splitList } from "../cells/lists.ts";
import { knownUnit } from "../cells/units.ts";
import { oneLine, wordKey } from "../cells/words.ts";
import { unitsOf } from "./number-reader.ts";
import { commonest, distinctShare, mostly, type Survey } from "./survey.ts";

export type Kind = "category" | "tags" | "number";

/** A category with more values than this is left open. */
const MOST_VALUES = 50;
/** Above this share of different texts, a column names its rows and does not group them. */
export const DISTINCT_SHARE = 0.8;
/** In characters, on average. */
const LONGEST = { value: 60, tag: 30 };
/** A column with fewer lists than this has only a few values with a comma in them. */
const LIST_SHARE = 0.05;
/** In fewer rows, one value throughout may be chance. */
const FEWEST_CONSTANT = 20;

const LABEL_HEADER =
  /(?:^| )(?:sku|mpn|asin|ean|upc|gtin|isbn(?: \d+)?|barcode|phone|description|notes?|comments?|remarks?)$|^(?:#|no|index|row(?: ?names?)?|name|title)$/;
/** Numbers under these stand for things, and are no amounts. */
const CODE_HEADER = /(?:^| )(?:id|code|zip|zipcode|postcode|brand|category|type)$/;
/** These group items, even where a small file has each value once. */
export const GROUP_HEADER =
  /(?:^| )(?:brand|manufacturer|category|type|colou?r|genre|style|material|region)$/;
const COUNT_HEADER = /\b(?:count|qty|quantity|number|price|cost)\b/;
export const LINK = /^(?:https?:|www\.|data:)|\.(?:jpe?g|png|webp|gif|avif|svg)$/i;
const ADDRESSES = /^[^\s@]{1,64}@[^\s@]+$|^\[.?https?:/;

/** Each value in its commonest spelling. */
export function categoryValues({ texts }: Survey): string[] {
  const spellings = new Map<string, [string, number][]>();
  // Where two are as common, the plainer one wins.
  const oddness = (text: string): number => Number(/\.$|[\uff01-\uff5e]|^\p{Lu}{4,}$/u.test(text));
  for (const entry of [...texts].sort(([a], [b]) => oddness(a) - oddness(b))) {
    const key = wordKey(entry[0]);
    spellings.set(key, [...(spellings.get(key) ?? []), entry]);
  }
  return [...spellings.values()]
    .flatMap((each) => oneLine(commonest(each)?.[0] ?? "") || [])
    .sort();
}

/** Most cells are enough: the few others are then reported, and do not hide the column. */
export function holdsNumbers({ filled, bare, units, hasCodes }: Survey): boolean {
  const [usual] = commonest(units) ?? [];
  const measured = [...units].filter(([unit]) => unit === usual || knownUnit(unit));
  const count = bare + sum(measured.map(([, each]) => each));
  return !hasCodes && count > filled / 2;
}

export function holdsDates({ dates, filled }: Survey): boolean {
  return dates.all > filled / 2;
}

function meanLength(texts: readonly string[]): number {
  return sum(texts.map(({ length }) => length)) / texts.length;
}

/** A part that leads one cell and follows in another tells a list from "Lyon, France". */
export function holdsLists({ texts }: Survey): boolean {
  const cells = [...texts.keys()];
  const separator = findSeparator(cells);
  const lists = cells.map((cell) => splitList(cell, separator).map(wordKey));
  const several = lists.filter((parts) => parts.length > 1);
  if (cells.every(isBracketed)) return true;
  if (several.length < cells.length * LIST_SHARE) return false;
  if (meanLength(several.flat()) > LONGEST.tag) return false;
  const followers = new Set(several.flatMap((parts) => parts.slice(1)));
  return separator === "|" || lists.some(([a]) => followers.has(a));
}

function ofKind(survey: Survey, kind: Kind): Attribute {
  const { name } = survey.column;
  if (kind === "tags") return { name, type: "tags" };
  if (kind === "number") {
    const unit = holdsDates(survey) ? "year" : unitsOf(survey).unit;
    return { name, type: "number", ...(unit && { unit }) };
  }
  const values = categoryValues(survey).filter(isLabel);
  const isOpen = survey.hasMoreTexts || values.length > MOST_VALUES || values.length === 0;
  return { name, type: "category", ...(!isOpen && { values }) };
}

/** The attribute, or why the column makes none. `mayBeUnique` is for a study, whose rows need no names. */
export function propose(
  survey: Survey,
  kind: Kind | undefined,
  mayBeUnique: boolean,
): Attribute | string {
  const { column, filled, texts } = survey;
  if (kind) return ofKind(survey, kind);
  if (filled === 0) return "has no values";
  if (column.index === 0 && !column.header) return "has no header";
  if (LABEL_HEADER.test(column.words)) return "holds labels or remarks";
  if (texts.size === 1 && filled >= FEWEST_CONSTANT) return "has one value throughout";
  const isCount = COUNT_HEADER.test(column.words) && holdsNumbers(survey);
  if (survey.booleans === filled && !isCount) return { name: column.name, type: "boolean" };
  if (holdsDates(survey) || (holdsNumbers(survey) && !isCode(survey)))
    return ofKind(survey, "number");
  if (mostly(survey, LINK) || mostly(survey, ADDRESSES)) return "holds links or addresses";
  if (mostly(survey, /^\[?\s*\{\s*["'][^"']*["']\s*:/)) return "holds JSON objects";
  if (holdsLists(survey)) return ofKind(survey, "tags");
  if (meanLength([...texts.keys()]) > LONGEST.value) return "holds free text";
  const groups = texts.size <= (mayBeUnique ? MOST_VALUES : 2) || GROUP_HEADER.test(column.words);
  const isCategory = groups || distinctShare(survey) <= DISTINCT_SHARE;
  return isCategory ? ofKind(survey, "category") : "differs in nearly every row";
}

function isCode({ column, units, decimals }: Survey): boolean {
  const isMeasured = [...units.keys()].some(knownUnit) || decimals.point + decimals.comma > 0;
  return CODE_HEADER.test(column.words) && !isMeasured;
}
