// For an app with an optimizer of its own: it sends the parts of its outcome, and what each is now.
import { z } from "zod";
import { LIMITS } from "../limits.ts";
import { Catalog } from "../model/catalog.ts";
import { idSchema, listOf } from "../model/fields.ts";
import { inlineOptionSchema } from "../model/items.ts";
import type { Model } from "../model/model.ts";
import { checkOptions } from "../model/options.ts";
import { Problem, quoteList } from "../problem.ts";
import { allOf, type Candidates } from "./select.ts";

const constituentSchema = z.strictObject({
  id: idSchema,
  options: listOf(inlineOptionSchema, 1, LIMITS.constituentOptions),
  current: idSchema
    .optional()
    .describe("The id of the option in use. Without it, the one that scores best."),
});

export const constituentsSchema = listOf(constituentSchema, 0, LIMITS.constituents);

export function readConstituents(
  model: Model,
  sent: z.infer<typeof constituentsSchema>,
): Candidates[] {
  return sent.map(({ id, options, current }, index) => {
    checkOptions(model, options, ["constituents", index, "options"]);
    const catalog = Catalog.of(model.definition.attributes, options);
    const incumbent = current === undefined ? undefined : catalog.rowOf(current);
    if (current !== undefined && incumbent === undefined) {
      throw new Problem("invalid", `must be one of ${quoteList(catalog.ids)}`, [
        "constituents",
        index,
        "current",
      ]);
    }
    return { ...allOf(catalog), incumbent, place: { node: id } };
  });
}
