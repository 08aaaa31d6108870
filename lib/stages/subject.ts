// What questions and confidence are about: items, layouts, or an app's own constituents.
import { layoutConstituents } from "../layout/constituents.ts";
import { type Layout, noLayout } from "../layout/layout.ts";
import type { Model } from "../model/model.ts";
import type { Candidates } from "../model/options.ts";
import { Problem } from "../problem.ts";
import type { Constituent } from "../rank/contests.ts";
import type { QuestionInput } from "./requests.ts";

export interface Subject {
  readonly constituents: readonly Constituent[];
  readonly layouts?: ReadonlyMap<string, Layout>;
  readonly unknown?: string[];
}

export const SUBJECT_FIELDS = ["items", "layouts", "constituents"] as const;

/** By default the catalog or, for a model that has none, its layouts. */
export function subjectKind(
  request: QuestionInput,
  items: number,
  layouts: number,
): (typeof SUBJECT_FIELDS)[number] {
  const [field, second] = SUBJECT_FIELDS.filter((name) => request[name]);
  if (second) throw new Problem("invalid", `cannot go with ${field}; send one of them`, [second]);
  return field ?? (items > 1 || layouts === 0 ? "items" : "layouts");
}

export function itemsSubject({ catalog, unknown }: Candidates): Subject {
  return { constituents: [{ catalog }], unknown };
}

/** Each of the `named` must be among those `found`. */
export function layoutsSubject(
  model: Model,
  found: ReadonlyMap<string, Layout>,
  named: readonly string[] = [],
): Subject {
  const lacking = named.find((id) => !found.has(id));
  if (lacking !== undefined) throw noLayout(lacking);
  const constituents = [...found].flatMap(([id, layout]) => layoutConstituents(model, id, layout));
  return { layouts: found, constituents };
}
