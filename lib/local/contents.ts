// A model with its items and layouts, checked and held in memory.

import { z } from "zod";
import { readConstituents } from "../ask/constituents.ts";
import { checkLayout, compileLayout, type Layout } from "../layout/layout.ts";
import { withPopulation } from "../learn/population/population.ts";
import { LIMITS } from "../limits.ts";
import { Catalog } from "../model/catalog.ts";
import { byName } from "../model/fields.ts";
import { checkItems, type Item, itemsSchema, type Option } from "../model/items.ts";
import { createModel, type Model } from "../model/model.ts";
import { type Candidates, checkOptions, selectCandidates } from "../model/options.ts";
import { widenedRanges } from "../model/ranges.ts";
import { Problem } from "../problem.ts";
import {
  layoutRequest,
  modelRequest,
  type QuestionInput,
  toDefinition,
} from "../stages/requests.ts";
import { itemsSubject, layoutsSubject, type Subject, subjectKind } from "../stages/subject.ts";
import { check, copy } from "./json.ts";
import { populationSchema } from "./population.ts";

export interface Contents {
  /** With the population as its prior. The catalog's model has the definition's own. */
  readonly model: Model;
  readonly catalog: Catalog;
  readonly layouts: ReadonlyMap<string, Layout>;
}

const optionsSchema = z.strictObject({
  // Items and layouts are checked on their own, so that an error names the field as the service does.
  items: z.unknown().default([]),
  layouts: byName<unknown>("Layouts, by id.", {}).default({}),
  population: populationSchema.optional(),
});

/** By code point, which is the order of the service's database. It settles ties and questions. */
function byId({ id: left }: Pick<Item, "id">, { id: right }: Pick<Item, "id">): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

function readLayout(model: Model, id: string, sent: unknown) {
  try {
    const definition = check(layoutRequest, sent);
    const rows = checkLayout(model, definition).map((values) => ({ values }));
    return { id, rows, definition: copy(definition) };
  } catch (error) {
    throw error instanceof Problem ? error.with({ layout: id }) : error;
  }
}

export function readContents(sentDefinition: unknown, sentOptions: unknown): Contents {
  const definition = toDefinition(check(modelRequest, sentDefinition));
  const unscaled = createModel(definition);
  const options = check(optionsSchema, sentOptions);
  const items = check(itemsSchema, options.items);
  checkItems(unscaled, items);
  const layouts = Object.entries(options.layouts)
    .map(([id, sent]) => readLayout(unscaled, id, sent))
    .sort(byId);
  const rows = [...items, ...layouts.flatMap((layout) => layout.rows)];
  const own = createModel(copy(definition), widenedRanges(definition, {}, rows));
  return {
    model: withPopulation(own, options.population?.fitted ?? null),
    catalog: Catalog.of(own, items.sort(byId)),
    layouts: new Map(layouts.map((each) => [each.id, compileLayout(own, each.definition)])),
  };
}

/** The options that a request names, or the whole catalog. */
export function candidatesOf({ catalog }: Contents, options?: readonly Option[]): Candidates {
  if (!options) return { catalog };
  checkOptions(catalog.model, options, ["items"]);
  return selectCandidates(catalog, options);
}

export function subjectOf(contents: Contents, request: QuestionInput = {}): Subject {
  const { catalog, layouts } = contents;
  const kind = subjectKind(request, catalog.size, layouts.size);
  if (request.constituents)
    return { constituents: readConstituents(catalog.model, request.constituents) };
  if (kind === "items") return itemsSubject(candidatesOf(contents, request.items));
  const ids = request.layouts ?? [...layouts.keys()].slice(0, LIMITS.layoutsPerRequest);
  const found = ids.flatMap((id) =>
    layouts.has(id) ? [[id, layouts.get(id) as Layout] as const] : [],
  );
  return layoutsSubject(catalog.model, new Map(found), ids);
}
