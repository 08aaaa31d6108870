// What each column of a file is for.

import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import type { ContextDefinition } from "../../model/definition.ts";
import { isLabel } from "../../model/fields.ts";
import { quote, quoteList } from "../../problem.ts";
import { wordKey } from "../cells/words.ts";
import type { ProblemLog } from "../problems.ts";
import { type Column, labelOf } from "../table/names.ts";
import { matchAttributes } from "./match.ts";
import { categoryValues, type Kind, propose } from "./propose.ts";
import type { Binding } from "./reader.ts";
import type { Sheet } from "./sheet.ts";
import type { Survey } from "./survey.ts";

/** As much of a model's definition as a file is read against. */
export interface FileModel {
  readonly attributes: readonly Attribute[];
  readonly contexts?: readonly ContextDefinition[] | undefined;
}

const KINDS = { categories: "category", tags: "tags", numbers: "number" } as const;

export interface Plan {
  readonly bindings: Binding[];
  /** Why each of the other columns makes no attribute. */
  readonly reasons: Map<Column, string>;
}

function factorsOf(attribute: Attribute): number {
  if (attribute.type === "category") return attribute.values?.length ?? 0;
  return attribute.type === "tags" ? 0 : 1;
}

/** Open categories cost no factors, so the largest are opened until the rest fit. */
function withinFactors(bindings: readonly Binding[], reasons: Plan["reasons"]): Binding[] {
  const over = new Set<Binding>();
  let factors = 0;
  for (const binding of bindings.toSorted(
    (a, b) => factorsOf(a.attribute) - factorsOf(b.attribute),
  )) {
    factors += factorsOf(binding.attribute);
    if (factors > LIMITS.factors) over.add(binding);
  }
  const fitting = bindings.flatMap((binding): Binding[] => {
    const { name, type } = binding.attribute;
    if (!over.has(binding)) return [binding];
    return type === "category" ? [{ ...binding, attribute: { name, type } }] : [];
  });
  const kept = fitting.slice(0, LIMITS.factors);
  for (const { survey } of bindings) {
    if (kept.some((each) => each.survey === survey)) continue;
    reasons.set(survey.column, `would take the model past ${LIMITS.factors} factors`);
  }
  return kept;
}

function freeSurveys(
  { surveys, listed }: Sheet,
  reserved: readonly (Column | undefined)[],
  reasons: Plan["reasons"],
): Survey[] {
  for (const [column, option] of listed) {
    if (option === "meta" || option === "ignore") reasons.set(column, `is listed in "${option}"`);
  }
  return surveys.filter(({ column }) => !reserved.includes(column) && !reasons.has(column));
}

/** What a study's design says of the columns that no option lists. */
export interface Hints {
  readonly kinds: Map<Column, Kind>;
  readonly reasons: Map<Column, string>;
}

/** `album_id` says nothing that `album_name` does not say better. */
function twinOf({ table }: Sheet, { words }: Column): string | undefined {
  const stem = /^(.+) (?:id|code)$/.exec(words)?.[1];
  const twin = stem && table.columns.find((each) => [stem, `${stem} name`].includes(each.words));
  return twin ? `stands for ${quote(twin.header)}` : undefined;
}

/** Proposes attributes for the columns that are not `reserved`. */
export function proposePlan(
  sheet: Sheet,
  reserved: readonly (Column | undefined)[],
  study?: Hints,
): Plan {
  const reasons: Plan["reasons"] = new Map();
  const bindings: Binding[] = [];
  for (const survey of freeSurveys(sheet, reserved, reasons)) {
    const { column } = survey;
    const stated: Kind | undefined = KINDS[sheet.listed.get(column) as keyof typeof KINDS];
    const reason = stated ? undefined : (study?.reasons.get(column) ?? twinOf(sheet, column));
    const attribute =
      reason ?? propose(survey, stated ?? study?.kinds.get(column), study !== undefined);
    if (typeof attribute === "string") reasons.set(column, attribute);
    else bindings.push({ survey, attribute, isStated: stated !== undefined });
  }
  return { bindings: withinFactors(bindings, reasons), reasons };
}

/** A category takes the file's new values, unless their order matters. With too many, it is opened. */
function withNewValues({ attribute, survey }: Binding, room: number, log: ProblemLog): Attribute {
  if (attribute.type !== "category" || !attribute.values || attribute.better) return attribute;
  const { values, ...open } = attribute;
  const known = new Set(values.map(wordKey));
  const added = categoryValues(survey).filter((each) => isLabel(each) && !known.has(wordKey(each)));
  if (added.length === 0) return attribute;
  const fits = added.length <= room && !survey.hasMoreTexts;
  // An open category cannot vary by a context.
  if (!fits && attribute.by) return attribute;
  const detail = `has values that are new to the model, which ${fits ? "takes them" : "now takes any"}: ${quoteList(added)}`;
  log.add("note", { column: labelOf(survey.column) }, detail);
  return fits ? { ...attribute, values: [...values, ...added] } : open;
}

/** Binds the columns that are not `reserved` to the model's attributes, and to `more`. */
export function matchPlan(
  sheet: Sheet,
  reserved: readonly (Column | undefined)[],
  { attributes, contexts }: FileModel,
  more: readonly Attribute[] = [],
): Plan {
  const reasons: Plan["reasons"] = new Map();
  const free = freeSurveys(sheet, reserved, reasons);
  const blocks = ({ by }: Attribute): number =>
    contexts?.find(({ name }) => name === by)?.values.length ?? 1;
  let room = attributes.reduce(
    (left, each) => left - factorsOf(each) * blocks(each),
    +LIMITS.factors,
  );
  const bindings = matchAttributes(free, [...attributes, ...more], sheet.log).map((binding) => {
    const before = binding.attribute;
    if (more.includes(before)) return binding;
    const attribute = withNewValues(binding, room / blocks(before), sheet.log);
    room -= (factorsOf(attribute) - factorsOf(before)) * blocks(before);
    return { ...binding, attribute };
  });
  return { bindings, reasons };
}

/** The model's attributes, with the values that the file added. */
export function updatedAttributes({ attributes }: FileModel, { bindings }: Plan): Attribute[] {
  const bound = new Map(bindings.map(({ attribute }) => [attribute.name, attribute]));
  return attributes.map((attribute) => bound.get(attribute.name) ?? attribute);
}
