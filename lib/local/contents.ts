// A model with its items and layouts, checked and held in memory.
import { z } from "zod";
import type { Contents } from "../candidates/source.ts";
import { checkLayout, compileLayout } from "../layout/layout.ts";
import { populationSchema, withPopulation } from "../learn/population/population.ts";
import { LIMITS } from "../limits.ts";
import { Catalog, compareIds } from "../model/catalog.ts";
import { checkItems, itemsSchema } from "../model/items.ts";
import { createModel, type Model } from "../model/model.ts";
import { scalesOf } from "../model/scales.ts";
import { Problem } from "../problem.ts";
import { layoutRequest, modelRequest, toDefinition } from "../stages/model.ts";
import { check, copy } from "./json.ts";

const optionsSchema = z.strictObject({
  // Items and layouts are checked on their own, so that an error names the field as the service does.
  items: z.unknown().default([]),
  layouts: z.record(z.string(), z.unknown()).default({}),
  population: z.object({ fitted: z.looseObject({ count: z.int() }) }).optional(),
});

function byId(left: { id: string }, right: { id: string }): number {
  return compareIds(left.id, right.id);
}

function readLayout(model: Model, id: string, sent: unknown) {
  try {
    const definition = check(layoutRequest, sent);
    return { id, values: checkLayout(model, definition), definition: copy(definition) };
  } catch (error) {
    throw error instanceof Problem ? error.with({ layout: id }) : error;
  }
}

const savedSchema = z.object({ population: z.object({ fitted: populationSchema }) });

/** `own` is the model without the population. */
export function readContents(
  sentDefinition: unknown,
  sentOptions: unknown,
): Contents & { own: Model } {
  const definition = copy(toDefinition(check(modelRequest, sentDefinition)));
  const unscaled = createModel(definition);
  const options = check(optionsSchema, sentOptions);
  const items = check(itemsSchema, options.items);
  checkItems(unscaled, items);
  const layouts = Object.entries(options.layouts)
    .map(([id, sent]) => readLayout(unscaled, id, sent))
    .sort(byId);
  const catalog = Catalog.of(definition.attributes, items.sort(byId));
  const own = createModel(
    definition,
    scalesOf(
      catalog,
      layouts.flatMap(({ values }) => values),
    ),
  );
  // A fit that was not finite is all nulls as JSON, and is ignored as the service ignores it.
  const isUsable = options.population && options.population.fitted.noise !== null;
  return {
    own,
    model: withPopulation(own, isUsable ? check(savedSchema, options).population.fitted : null),
    catalog,
    layouts: new Map(layouts.map((each) => [each.id, compileLayout(own, each.definition)])),
    defaultLayouts: layouts.slice(0, LIMITS.layoutsPerRequest).map(({ id }) => id),
  };
}
