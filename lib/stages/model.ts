import { z } from "zod";
import { layoutSchema } from "../layout/definition.ts";
import { definitionSchema, type ModelDefinition } from "../model/definition.ts";

/** These two ignore what the service adds, so that what was read can be edited and put back. */
export const modelRequest = definitionSchema
  .extend({
    id: z.string().optional(),
    itemCount: z.int().optional(),
    scales: z.unknown().optional(),
  })
  .meta({ id: "ModelInput" });
export const layoutRequest = layoutSchema
  .extend({ id: z.string().optional() })
  .meta({ id: "LayoutInput" });

export function toDefinition({
  id: _id,
  itemCount: _itemCount,
  scales: _scales,
  ...definition
}: z.infer<typeof modelRequest>): ModelDefinition {
  return definition;
}
