import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { byName, idSchema, listOf } from "../model/fields.ts";
import { itemSchema } from "../model/items.ts";
import { valuesSchema } from "../model/values.ts";
import { LAYOUT_LIMITS } from "./limits.ts";

const metaSchema = itemSchema.shape.meta;
const optionLength = z.number().min(0).max(LAYOUT_LIMITS.size);
const screenLength = z.number().min(0).max(LIMITS.magnitude);

export const sizeSchema = z
  .strictObject({ width: screenLength, height: screenLength })
  .meta({ id: "Size" });

const layoutOptionSchema = z
  .strictObject({
    id: idSchema,
    arrange: z
      .enum(["row", "column", "stack"])
      .optional()
      .describe("How the children are placed. Every option of a node with children needs it."),
    width: optionLength.describe("In a container, added to what the children take."),
    height: optionLength.describe("In a container, added to what the children take."),
    values: valuesSchema,
    meta: metaSchema,
  })
  .meta({ id: "LayoutOption" });

export type Size = z.infer<typeof sizeSchema>;
export type LayoutOption = z.infer<typeof layoutOptionSchema>;
export type Arrangement = NonNullable<LayoutOption["arrange"]>;

export interface LayoutNode {
  id: string;
  options: LayoutOption[];
  children?: LayoutNode[] | undefined;
  group?: string | undefined;
  meta?: unknown;
}

const nodeSchema: z.ZodType<LayoutNode> = z
  .strictObject({
    // Node ids become keys of JSON objects, where many clients would lose this one.
    id: idSchema.refine((id) => id !== "__proto__", 'cannot be "__proto__"; pick another id'),
    options: listOf(layoutOptionSchema, 1, LAYOUT_LIMITS.optionsPerNode),
    get children() {
      return z.array(nodeSchema).optional();
    },
    group: idSchema.optional().describe("Nodes that share a group take the same option."),
    meta: metaSchema,
  })
  .meta({ id: "LayoutNode" });

function listAt(node: unknown, key: "children" | "options"): readonly unknown[] {
  const list = (node as Record<string, unknown> | null | undefined)?.[key];
  return Array.isArray(list) ? list : [];
}

/** Counts an unchecked tree level by level, and stops at the first limit that it passes. */
function excessOf(root: unknown): string | undefined {
  const { nodes, depth, options } = LAYOUT_LIMITS;
  let level = [root];
  let nodeCount = 1;
  let optionCount = 0;
  for (let reached = 1; level.length > 0; reached++) {
    if (reached > depth) return `nests more than ${depth} deep; flatten it`;
    for (const node of level) {
      nodeCount += listAt(node, "children").length;
      optionCount += listAt(node, "options").length;
    }
    if (nodeCount > nodes) return `has more than ${nodes} nodes; split it into several layouts`;
    if (optionCount > options) return `has more than ${options} options in all; offer fewer`;
    level = level.flatMap((node) => listAt(node, "children"));
  }
  return undefined;
}

const rootSchema = z.preprocess((input, context) => {
  const excess = excessOf(input);
  if (excess) context.addIssue(excess);
  return input;
}, nodeSchema);

export const traceSchema = listOf(idSchema, 0, LAYOUT_LIMITS.trace);

export const layoutSchema = z.strictObject({
  screen: sizeSchema,
  root: rootSchema,
  trace: traceSchema.optional().describe("Node ids, in the order that they were used."),
});

export type LayoutDefinition = z.infer<typeof layoutSchema>;

/** An option's id for each node's id. */
export type Choices = Readonly<Record<string, string>>;

export const choicesSchema: z.ZodType<Choices> = byName<string>(
  "An option's id for each node's id.",
  { type: "string" },
);
