// What each column of a file is for.

import { z } from "zod";
import type { Attribute } from "../../attributes/index.ts";
import { LIMITS } from "../../limits.ts";
import type { ContextDefinition } from "../../model/definition.ts";
import { quote, quoteList } from "../../problem.ts";
import { wordKey } from "../cells/words.ts";
import type { TableOptions } from "../options.ts";
import type { ProblemLog } from "../problems.ts";
import { type Column, labelOf } from "../table/names.ts";
import { findColumn, splitEntries, type Table } from "../table/table.ts";
import { matchAttributes } from "./match.ts";
import { categoryValues, isValue, type Kind, propose } from "./propose.ts";
import type { Binding } from "./reader.ts";
import { type Survey, surveyTable } from "./survey.ts";

/** As much of a model's definition as a file is read against. */
export interface FileModel {
  readonly attributes: readonly Attribute[];
  readonly contexts?: readonly ContextDefinition[] | undefined;
}

export const columnReportSchema = z
  .object({
    header: z.string(),
    role: z.enum([
      ...["attribute", "id", "name", "picture", "link", "meta", "ignored"],
      ...["respondent", "task", "option", "item", "available", "none", "time", "context"],
      ...["chosen", "worst", "rank", "rating"],
    ] as const),
    name: z.string().describe("The attribute's name, or the key in `meta`."),
    reason: z.string().optional().describe("Why the column is no attribute."),
  })
  .meta({ id: "FileColumn" });

export type ColumnReport = z.infer<typeof columnReportSchema>;
export type Role = ColumnReport["role"];

const LISTS = ["ignore", "meta", "categories", "tags", "numbers"] as const;
const KINDS = { categories: "category", tags: "tags", numbers: "number" } as const;

export interface Sheet {
  readonly table: Table;
  readonly surveys: readonly Survey[];
  /** The columns that an option lists, and which option that is. */
  readonly listed: ReadonlyMap<Column, (typeof LISTS)[number]>;
  readonly log: ProblemLog;
}

export function findListed(table: Table, options: TableOptions): Sheet["listed"] {
  return new Map(
    LISTS.toReversed().flatMap((option) =>
      splitEntries(table, options[option]).map(
        (name) => [findColumn(table, name, option), option] as const,
      ),
    ),
  );
}

export function openSheet(table: Table, options: TableOptions, log: ProblemLog): Sheet {
  const surveys = surveyTable(table, options.missing ?? [], log);
  return { table, surveys, listed: findListed(table, options), log };
}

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

interface Hints {
  /** For columns that no option lists. */
  readonly kinds?: ReadonlyMap<Column, Kind>;
  readonly reasons?: ReadonlyMap<Column, string>;
  readonly isStudy?: boolean;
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
  hints: Hints = {},
): Plan {
  const reasons: Plan["reasons"] = new Map();
  const bindings: Binding[] = [];
  for (const survey of freeSurveys(sheet, reserved, reasons)) {
    const { column } = survey;
    const stated: Kind | undefined = KINDS[sheet.listed.get(column) as keyof typeof KINDS];
    const reason = stated ? undefined : (hints.reasons?.get(column) ?? twinOf(sheet, column));
    const attribute =
      reason ?? propose(survey, stated ?? hints.kinds?.get(column), hints.isStudy ?? false);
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
  const added = categoryValues(survey).filter((each) => isValue(each) && !known.has(wordKey(each)));
  if (added.length === 0) return attribute;
  const fits = added.length <= room && !survey.hasMoreTexts;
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

/** Tells `log` of each column that is left out unasked. */
export function reportColumns(
  { table, surveys, listed, log }: Sheet,
  { bindings, reasons }: Plan,
  roles: ReadonlyMap<Column | undefined, Role>,
  mend: string,
): ColumnReport[] {
  const names = new Map(bindings.map(({ survey, attribute }) => [survey.column, attribute.name]));
  return table.columns.map((column) => {
    const { header } = column;
    const name = names.get(column) ?? column.name;
    const role = roles.get(column) ?? (names.has(column) ? "attribute" : undefined);
    if (role && role !== "meta") return { header, role, name };
    const reason = reasons.get(column) ?? "is not in the model";
    const isAsked = role === "meta" || (reason.startsWith("is listed") && listed.has(column));
    if (!isAsked && (header || surveys[column.index].filled > 0)) {
      log.add("note", { column: labelOf(column) }, `was left out, since it ${reason}; ${mend}`);
    }
    return { header, role: role ?? "ignored", name, reason };
  });
}
