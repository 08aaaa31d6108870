// What questions and confidence are about: items, layouts, or an app's own constituents.

import type { z } from "@hono/zod-openapi";
import { type constituentsSchema, readConstituents } from "../lib/ask/constituents.ts";
import { layoutConstituents } from "../lib/layout/constituents.ts";
import type { Layout } from "../lib/layout/layout.ts";
import type { Option } from "../lib/model/items.ts";
import { Problem } from "../lib/problem.ts";
import type { Constituent } from "../lib/rank/contests.ts";
import { catalogBytes } from "../lib/store/footprint.ts";
import { loadDefaultLayouts, loadLayouts, noLayout } from "../lib/store/layouts.ts";
import type { Scope } from "../lib/store/scope.ts";
import { loadCandidates } from "./candidates.ts";

export interface SubjectRequest {
  readonly items?: readonly Option[];
  readonly layouts?: readonly string[];
  readonly constituents?: z.infer<typeof constituentsSchema>;
}

export interface Subject {
  readonly constituents: readonly Constituent[];
  readonly layouts?: ReadonlyMap<string, Layout>;
  readonly unknown?: string[];
}

/** By default the catalog or, for a model that has none, its layouts. */
export async function loadSubject(scope: Scope, request: SubjectRequest = {}): Promise<Subject> {
  const { model, itemCount, layoutIds } = scope.stored;
  const [field, second] = (["items", "layouts", "constituents"] as const).filter(
    (name) => request[name],
  );
  if (second) throw new Problem("invalid", `cannot go with ${field}; send one of them`, [second]);
  if (request.constituents) {
    const options = request.constituents.reduce((total, each) => total + each.options.length, 0);
    await scope.cluster.claim.reserve("candidates", catalogBytes(model, options));
    return { constituents: readConstituents(model, request.constituents) };
  }
  const ids =
    request.layouts ?? (field || itemCount > 1 || layoutIds.length === 0 ? undefined : layoutIds);
  if (!ids) {
    const { catalog, unknown } = await loadCandidates(scope, request.items);
    return { constituents: [{ catalog }], unknown };
  }
  const layouts = await (request.layouts ? loadLayouts : loadDefaultLayouts)(scope, ids);
  const lacking = request.layouts?.find((id) => !layouts.has(id));
  if (lacking !== undefined) throw noLayout(lacking);
  return {
    layouts,
    constituents: [...layouts].flatMap(([id, layout]) => layoutConstituents(model, id, layout)),
  };
}
