// Options arrive as a URL's query, so each can be read from text.
import { z } from "zod";
import { nameSchema } from "../model/fields.ts";
import { FILE_LIMITS } from "./limits.ts";

/** `?meta=a,b` and `?meta=a&meta=b` are the same. */
function list(description: string) {
  return z
    .union([z.string(), z.array(z.string())])
    .transform((given) => [given].flat().flatMap((each) => each.split(",")))
    .transform((entries) => entries.map((entry) => entry.trim()).filter(Boolean))
    .refine(
      (entries) => entries.length <= FILE_LIMITS.columns,
      `must have at most ${FILE_LIMITS.columns} entries`,
    )
    .optional()
    .describe(description);
}

function column(holding: string) {
  return z.string().min(1).optional().describe(`The header of the column with ${holding}.`);
}

const tableOptionsSchema = z.strictObject({
  encoding: z
    .string()
    .min(1)
    .optional()
    .describe("Such as `utf-8` or `windows-1252`. Without it, it is detected."),
  delimiter: z
    .enum(["comma", "semicolon", "tab", "pipe"])
    .optional()
    .describe("What separates the cells. Without it, it is detected."),
  headerRow: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe("The row with the headers, counting from 1. Without it, it is detected."),
  decimal: z
    .enum(["point", "comma"])
    .optional()
    .describe("The decimal separator. Needed only where no number in the file shows it."),
  missing: list(
    "More ways in which the file says that a value is unknown: `-1` in any column, `price:0` in one.",
  ),
  meta: list("Columns that are not attributes. A catalog keeps them in each item's `meta`."),
  categories: list("Columns to propose as categories, whatever they hold."),
});

export const catalogOptionsSchema = tableOptionsSchema.extend({
  id: column("the items' ids"),
  generateIds: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe("Makes each id from its row's cells, even where a column looks like ids."),
});

export const studyOptionsSchema = tableOptionsSchema.extend({
  respondent: column("who answered"),
  task: column("the number of the question"),
  option: column("the option's place in its task"),
  chosen: column("the mark of the chosen option, or with its number"),
  item: column("the id of the catalog item that was shown"),
  study: nameSchema
    .optional()
    .describe(
      "Makes each answer's id `study:task`. Without it, the id comes from the task's cells.",
    ),
  userPrefix: nameSchema
    .optional()
    .describe("Goes before each respondent's id, to keep the people of two studies apart."),
});

export type TableOptions = z.infer<typeof tableOptionsSchema>;
export type CatalogOptions = z.infer<typeof catalogOptionsSchema>;
export type StudyOptions = z.infer<typeof studyOptionsSchema>;
