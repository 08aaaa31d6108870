// Answers as clients send them.
import { z } from "zod";
import { overrideSchema } from "../layout/critique.ts";
import { LIMITS } from "../limits.ts";
import { contextSchema } from "../model/context.ts";
import { idSchema, listOf } from "../model/fields.ts";
import { optionSchema } from "../model/items.ts";
import { shownOptionSchema } from "../model/options.ts";
import { SLIDER } from "../sliders/coupling.ts";
import { TRADEOFF_METHODS } from "../sliders/tradeoffs.ts";

const id = idSchema
  .optional()
  .describe("Makes a retry safe. The server makes one if it is missing.");
const shared = { id, context: contextSchema };
const options = listOf(shownOptionSchema, 2, LIMITS.options);

const panel = {
  ...shared,
  items: listOf(optionSchema, 0, LIMITS.items)
    .optional()
    .describe("Those being compared. Without it, the catalog."),
  method: z.enum(TRADEOFF_METHODS).optional(),
};

const critique = { ...shared, type: z.literal("critique") };
const swapSchema = z.strictObject({
  ...critique,
  before: shownOptionSchema,
  after: shownOptionSchema,
});
const layoutCritiqueSchema = z.strictObject({ ...critique, ...overrideSchema.shape });

/** Two shapes share one `type`. Its fields tell which was meant, so that an error is about that one. */
const critiqueSchema = z
  .strictObject({
    ...swapSchema.partial().shape,
    ...layoutCritiqueSchema.partial().shape,
    ...critique,
  })
  .superRefine((input, context) => {
    const meant = "before" in input || "after" in input ? swapSchema : layoutCritiqueSchema;
    for (const issue of meant.safeParse(input).error?.issues ?? []) context.addIssue({ ...issue });
  })
  .describe("Either `before` and `after`, or a layout's `layout`, `node`, `from` and `to`.");

export const answerSchema = z
  .discriminatedUnion("type", [
    z.strictObject({
      ...shared,
      type: z.literal("choice"),
      options,
      chosen: z.int().min(0).nullable().describe('Counts from 0. Null is "none of these".'),
      noneOffered: z
        .boolean()
        .optional()
        .describe(
          'Whether "none of these" was on offer. By default, true if the user ever took it.',
        ),
    }),
    z.strictObject({ ...shared, type: z.literal("tie"), options }),
    z.strictObject({ ...shared, type: z.literal("skip"), options }),
    z.strictObject({
      ...shared,
      type: z.literal("ranking"),
      options: options.describe("Best first."),
    }),
    critiqueSchema,
    z.strictObject({
      ...panel,
      type: z.literal("slider"),
      attribute: z.string(),
      to: z.number().min(SLIDER.lowest).max(SLIDER.highest),
    }),
    z.strictObject({ ...panel, type: z.literal("slider-reset") }),
  ])
  .meta({ id: "Answer" });

/** A checked answer with its id. A critique is then one of its two shapes. */
export type AnswerInput = { id: string } & (
  | Exclude<z.infer<typeof answerSchema>, { type: "critique" }>
  | z.infer<typeof swapSchema>
  | z.infer<typeof layoutCritiqueSchema>
);
