import { readConstituents } from "../ask/constituents.ts";
import { layoutConstituents } from "../layout/constituents.ts";
import type { Layout } from "../layout/layout.ts";
import { LIMITS } from "../limits.ts";
import { Problem } from "../problem.ts";
import type { Constituent } from "../rank/contests.ts";
import { type Contents, candidatesOf, layoutOf } from "./contents.ts";
import type { QuestionRequest } from "./requests.ts";

export interface Subject {
  readonly constituents: readonly Constituent[];
  readonly layouts?: ReadonlyMap<string, Layout>;
  readonly unknown?: string[];
}

export const SUBJECT_FIELDS = ["items", "layouts", "constituents"] as const;

/** What questions and confidence are about. A model with no catalog is asked about its layouts. */
export function subjectOf(contents: Contents, request: QuestionRequest = {}): Subject {
  const { model, size } = contents.catalog;
  const [field, second] = SUBJECT_FIELDS.filter((name) => request[name]);
  if (second) throw new Problem("invalid", `cannot go with ${field}; send one of them`, [second]);
  if (request.constituents) return { constituents: readConstituents(model, request.constituents) };
  if (request.items || (!field && (size > 1 || contents.layouts.size === 0))) {
    const { catalog, unknown } = candidatesOf(contents, request.items);
    return { constituents: [{ catalog }], unknown };
  }
  const ids = request.layouts ?? [...contents.layouts.keys()].slice(0, LIMITS.layoutsPerRequest);
  const layouts = new Map(ids.map((id) => [id, layoutOf(contents, id)]));
  const constituents = [...layouts].flatMap(([id, each]) => layoutConstituents(model, id, each));
  return { layouts, constituents };
}
