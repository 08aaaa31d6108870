// Options arrive as a URL's query, so each can be read from text.
import { z } from "zod";
import { nameSchema } from "../model/fields.ts";
import { FILE_LIMITS } from "./limits.ts";

/** `?meta=a,b` and `?meta=a&meta=b` are the same. Only the file can tell where to split one. */
function list(description: string) {
  return z
    .union([z.string(), z.array(z.string()).max(FILE_LIMITS.columns)])
    .transform((given) => [given].flat())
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
    .describe("Such as `shift_jis`. UTF-8, UTF-16 and Windows-1252 need none."),
  delimiter: z
    .enum(["comma", "semicolon", "tab", "pipe"])
    .optional()
    .describe("What separates the cells. Without it, it is detected."),
  headerRow: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .describe(
      "The row with the headers, counting from 1, or 0 for none. Without it, it is detected.",
    ),
  decimal: z
    .enum(["point", "comma"])
    .optional()
    .describe("The decimal separator. Needed only where no number in the file shows it."),
  dates: z
    .enum(["dmy", "mdy"])
    .optional()
    .describe("Whether 01/02/2024 starts with its day or its month, where no date shows it."),
  missing: list(
    "More ways in which the file says that a value is unknown: `-1` in any column, `price:0` in one.",
  ),
  meta: list("Columns that are no attributes, and that a catalog keeps in `meta`, for all to see."),
  ignore: list("Columns to leave out."),
  categories: list("Columns to propose as categories, whatever they hold."),
  tags: list("Columns to propose as tags, whatever they hold."),
  numbers: list("Columns to propose as numbers, in which a lone -1 is a value too."),
});

export const catalogOptionsSchema = tableOptionsSchema.extend({
  id: column("the items' ids"),
  name: column("the items' names"),
  picture: column("the addresses of their pictures"),
  link: column("the addresses of their pages"),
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
  labels: list(
    "With a row for each task: the options' labels in the headers, in the order in which `chosen` counts them.",
  ),
  worst: column("the mark of the worst option, or with its number"),
  rank: column("the option's rank in its task, where 1 is best"),
  available: column("whether the option was on offer"),
  none: column('the mark of the row that stands for "none of these"'),
  rating: column("the rating, or whether the item was liked"),
  scale: z
    .string()
    .regex(/^-?\d{1,9}(\.\d+)?, ?-?\d{1,9}(\.\d+)?$/, "must be two numbers, such as 1,5")
    .optional()
    .describe("The lowest and the highest rating, such as `1,5`."),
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
