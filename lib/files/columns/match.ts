// A model's attributes, found among a file's headers.
import type { Attribute } from "../../attributes/index.ts";
import { quoteList } from "../../problem.ts";
import type { ProblemLog } from "../problems.ts";
import { type Column, labelOf, nameKey } from "../table/names.ts";
import type { Binding } from "./reader.ts";
import type { Survey } from "./survey.ts";

type Likeness = [ofColumn: (column: Column) => string, ofName: (name: string) => string];

/** From the closest to the loosest, so that "C++" and "C#" each find their own column. */
const LIKENESSES: Likeness[] = [
  [({ header, name }) => (header.toLowerCase() === name ? header : name), (name) => name],
  [({ header }) => header.toLowerCase(), (name) => name.toLowerCase()],
  [({ header }) => nameKey(header), nameKey],
  [({ stem }) => nameKey(stem), nameKey],
];

/** Tells `log` where a column that was left over might as well have been meant. */
function checkRivals({ survey }: Binding, rest: readonly Survey[], log: ProblemLog): void {
  const { column } = survey;
  const isAlike = (other: Column): boolean =>
    nameKey(other.header) === nameKey(column.header) ||
    (column.remark !== undefined && other.stem === column.stem && other.remark !== undefined);
  const rivals = rest.filter((other) => other.filled > 0 && isAlike(other.column));
  if (rivals.length === 0) return;
  const names = quoteList([survey, ...rivals].map((each) => each.column.name));
  const detail = `is one of several for its attribute; keep one of ${names}, and list the rest in "meta"`;
  log.add("error", { column: labelOf(column) }, detail);
}

/** The attributes that have a column, in the model's order. */
export function matchAttributes(
  surveys: readonly Survey[],
  attributes: readonly Attribute[],
  log: ProblemLog,
): Binding[] {
  const found = new Map<Attribute, Survey>();
  const free = new Set(surveys);
  for (const [ofColumn, ofName] of LIKENESSES) {
    const keys = new Map(surveys.map((survey) => [survey, ofColumn(survey.column)]));
    for (const attribute of attributes.filter((each) => !found.has(each))) {
      const key = ofName(attribute.name);
      const survey = surveys.find((each) => free.has(each) && keys.get(each) === key);
      if (!survey) continue;
      free.delete(survey);
      found.set(attribute, survey);
    }
  }
  const bindings = attributes.flatMap((attribute) => {
    const survey = found.get(attribute);
    return survey ? [{ attribute, survey, isStated: true }] : [];
  });
  for (const binding of bindings) checkRivals(binding, [...free], log);
  return bindings;
}

export function checkCoverage(
  attributes: readonly Attribute[],
  bindings: readonly Binding[],
  columns: readonly Column[],
  log: ProblemLog,
): void {
  const bound = new Set(bindings.map(({ attribute }) => attribute.name));
  const detail = `is not among the headers ${quoteList(columns.map(labelOf))}; add or rename a column, or give the attribute a default`;
  for (const attribute of attributes) {
    if (bound.has(attribute.name) || "default" in attribute) continue;
    log.add("error", { column: attribute.name }, detail);
  }
}
