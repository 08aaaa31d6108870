// Attributes from a file alone. Which end is `better` is never guessed.

import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import { knownUnit } from "../cells/units.ts";
import { oneLine, wordKey } from "../cells/words.ts";
import type { ProblemLog } from "../problems.ts";
import { labelOf } from "../table/names.ts";
import { unitsOf } from "./number-reader.ts";
import type { Binding, Reading } from "./reader.ts";
import { commonest, type Survey } from "./survey.ts";

/** A few answers cannot teach a weight for each of more values than this. */
const MOST_VALUES = 50;
/** Above this share of different texts, a column names its rows and does not group them. */
const DISTINCT_SHARE = 0.8;
const LONGEST_VALUE = 60;
const LABEL_HEADER =
  /(?:^|[ _.-])(?:id|sku|ean|upc|gtin|isbn|url|zip|postcode)$|^(?:#|no\.|index|name|title|description|notes?|comments?|remarks?|link|image)$/;
const LINK_OR_DATE =
  /^(?:https?:|www\.|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d)|\.(?:jpe?g|png|webp)$/i;

/** Each value in its commonest spelling. */
function categoryValues({ texts }: Survey): string[] {
  const spellings = new Map<string, [string, number][]>();
  for (const [text, count] of texts) {
    const key = wordKey(text);
    spellings.set(key, [...(spellings.get(key) ?? []), [oneLine(text), count]]);
  }
  return [...spellings.values()].flatMap((each) => commonest(each)?.[0] || []).sort();
}

/** Most cells are enough: the few others are then reported, and do not hide the column. */
function holdsNumbers({ filled, bare, units, hasCodes }: Survey): boolean {
  const [usual] = commonest(units) ?? [];
  const measured = [...units].filter(([unit]) => unit === usual || knownUnit(unit));
  const count = measured.reduce((total, [, each]) => total + each, bare);
  return !hasCodes && count > filled / 2;
}

function isValueList(values: readonly string[], longest: number): boolean {
  return (
    values.length > 0 && values.every((each) => each.length <= longest && each !== "__proto__")
  );
}

/** The attribute, or why the column makes none. */
function propose(survey: Survey, isCategory: boolean): Attribute | string {
  const { column, filled } = survey;
  const { name } = column;
  if (filled === 0) return "has no values";
  if (!isCategory) {
    if (!column.header || LABEL_HEADER.test(name)) return "holds labels";
    if (survey.booleans === filled) return { name, type: "boolean" };
    if (holdsNumbers(survey)) {
      const { unit } = unitsOf(survey);
      return { name, type: "number", ...(unit && { unit }) };
    }
  }
  if (survey.hasMoreTexts) return "has too many different values";
  const values = categoryValues(survey);
  if (!isValueList(values, isCategory ? LIMITS.nameLength : LONGEST_VALUE))
    return "holds free text";
  if (!isCategory) {
    if (values.some((value) => LINK_OR_DATE.test(value))) return "holds links or dates";
    const most = Math.min(MOST_VALUES, Math.max(filled * DISTINCT_SHARE, 2));
    if (values.length > most) return "has too many different values";
  }
  return { name, type: "category", values };
}

function factorsOf({ attribute }: Binding): number {
  return attribute.type === "category" ? (attribute.values?.length ?? 0) : 1;
}

export interface Proposal {
  readonly bindings: Binding[];
  /** Why each of the other columns makes no attribute. */
  readonly reasons: Map<Survey, string>;
}

export function proposeAttributes(
  surveys: readonly Survey[],
  categories: ReadonlySet<Survey>,
  log: ProblemLog,
): Proposal {
  const reasons = new Map<Survey, string>();
  const bindings: Binding[] = [];
  for (const survey of surveys) {
    const attribute = propose(survey, categories.has(survey));
    if (typeof attribute === "string") reasons.set(survey, attribute);
    else bindings.push({ survey, attribute });
  }
  // The cheapest first, so that one large category does not crowd out many numbers.
  let factors = 0;
  for (const binding of bindings.toSorted((left, right) => factorsOf(left) - factorsOf(right))) {
    factors += factorsOf(binding);
    if (factors > LIMITS.factors) {
      reasons.set(binding.survey, `would take the model past ${LIMITS.factors} factors`);
    }
  }
  for (const survey of categories) {
    const reason = reasons.get(survey);
    const place = { column: labelOf(survey.column) };
    if (reason) log.add("error", place, `${reason}; take it out of "categories"`);
  }
  return { bindings: bindings.filter(({ survey }) => !reasons.has(survey)), reasons };
}

/** A proposed number spans the values that were read. One that never varies has no range. */
export function withRange(attribute: Attribute, rows: readonly Reading[]): Attribute {
  if (attribute.type !== "number") return attribute;
  let [low, high] = [Infinity, -Infinity];
  for (const { values } of rows) {
    const value = values[attribute.name];
    if (typeof value !== "number") continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return high - low >= LIMITS.narrowestRange ? { ...attribute, range: [low, high] } : attribute;
}
