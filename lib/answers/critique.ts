import { z } from "zod";
import { overrideSchema, resolveOverride } from "../layout/critique.ts";
import { sizeSchema } from "../layout/definition.ts";
import { resolveOption, seenOptionSchema, shownOptionSchema } from "../model/options.ts";
import { Problem } from "../problem.ts";
import { answerKind, loggedFields, sentFields } from "./kind.ts";

const type = z.literal("critique");
const swapSchema = z.strictObject({ before: shownOptionSchema, after: shownOptionSchema });
const shapes = { ...swapSchema.partial().shape, ...overrideSchema.partial().shape };

export const critique = answerKind({
  // Two shapes share one `type`. Its fields tell which was meant, so that an error is about that one.
  sent: z
    .strictObject({
      ...shapes,
      ...sentFields,
      type,
    })
    .superRefine((answer, context) => {
      // The answer may be extended, as with `next`, by fields that are in neither shape.
      const fields = Object.fromEntries(Object.entries(answer).filter(([name]) => name in shapes));
      const meant = "before" in fields || "after" in fields ? swapSchema : overrideSchema.strict();
      for (const issue of meant.safeParse(fields).error?.issues ?? [])
        context.addIssue({ ...issue });
    })
    .describe("Either `before` and `after`, or a layout's `layout`, `node`, `from` and `to`."),
  logged: z.object({
    ...loggedFields,
    type,
    before: seenOptionSchema,
    after: seenOptionSchema,
    layout: z.string().optional(),
    node: z.string().optional(),
    screen: sizeSchema.optional(),
  }),
  resolve(input, setting, path) {
    const { id, type, context, before, after, layout, node, screen } = input;
    if (before === undefined || after === undefined) {
      const override = overrideSchema.parse(input);
      return {
        id,
        type,
        ...resolveOverride(setting, override, path),
        context,
        layout,
        node,
        screen,
      };
    }
    if (typeof after === "string" && after === before)
      throw new Problem("invalid", "is the same item as before", [...path, "after"]);
    return {
      ...input,
      before: resolveOption(setting, before, [...path, "before"]),
      after: resolveOption(setting, after, [...path, "after"]),
    };
  },
  options: ({ before, after }) => [before, after],
  // ARNAULD's narrow reading: the new option beats the one it replaced, not every other one.
  // An override holds whatever the weights say. With a vagueness it is a hint to them, which they
  // cannot contradict, and at 1 it teaches as much as a choice.
  evidence: ({ layout }, { options: [worse, better] }) => [
    { kind: "prefer", better, worse, vagueness: layout === undefined ? undefined : 1 },
  ],
});
