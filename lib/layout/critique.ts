import { z } from "zod";
import { idSchema } from "../model/fields.ts";
import type { Model } from "../model/model.ts";
import type { SeenOption } from "../model/options.ts";
import { knownValues } from "../model/values.ts";
import { type Path, Problem, quote, quoteList } from "../problem.ts";
import { applyPins } from "./choices.ts";
import { choicesSchema, sizeSchema, traceSchema } from "./definition.ts";
import type { Layout } from "./layout.ts";
import { weighNodes } from "./trace.ts";
import { findOption } from "./tree.ts";

/** The user replaced one node's option. `screen`, `pins` and `trace` are those of the render. */
export const overrideSchema = z.object({
  layout: idSchema,
  node: idSchema,
  from: idSchema,
  to: idSchema,
  screen: sizeSchema.optional(),
  pins: choicesSchema.optional(),
  trace: traceSchema.optional(),
});

export type Override = z.infer<typeof overrideSchema>;

/** ARNAULD's narrow reading: this option beats that one, wherever the two are on offer. */
export function resolveOverride(
  { model, layouts }: { model: Model; layouts: ReadonlyMap<string, Layout> },
  override: Override,
  path: Path,
): { before: SeenOption; after: SeenOption } {
  const refuse = (field: string, detail: string): Problem =>
    new Problem("invalid", detail, [...path, field]);
  const layout = layouts.get(override.layout);
  if (!layout) throw refuse("layout", `there is no layout ${quote(override.layout)}; put it first`);
  const node = layout.indexOf.get(override.node);
  if (node === undefined)
    throw refuse("node", `must be one of ${quoteList([...layout.indexOf.keys()])}`);
  if (override.to === override.from) throw refuse("to", "is the same option as from");
  applyPins(layout, override.pins ?? {}, path);
  weighNodes(layout, override.trace, path);
  const [before, after] = (["from", "to"] as const).map((field): SeenOption => {
    const option = layout.options[findOption(layout, node, override[field])];
    if (!option)
      throw refuse(
        field,
        `must be one of ${quoteList(layout.nodes[node].options.map(({ id }) => id))}`,
      );
    return { id: option.id, values: knownValues(model, option.values) };
  });
  return { before, after };
}
