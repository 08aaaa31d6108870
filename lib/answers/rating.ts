import { z } from "zod";
import { numberSchema } from "../model/fields.ts";
import { resolveOption, seenOptionSchema, shownOptionSchema } from "../model/options.ts";
import { Problem } from "../problem.ts";
import { TUNING } from "../tuning.ts";
import { answerKind, loggedFields, sentFields } from "./kind.ts";

const STARS: [number, number] = [1, 5];

const fields = { type: z.literal("rating"), value: numberSchema };
const scale = z
  .tuple([numberSchema, numberSchema])
  .refine(([low, high]) => low < high, "must be [lowest, highest]")
  .meta({ minItems: 2, maxItems: 2, description: "The lowest and highest. [1, 5] by default." });

/** A rating measures an item's score, from the user's own level and in their own spread. */
export const rating = answerKind({
  sent: z.strictObject({
    ...sentFields,
    ...fields,
    item: shownOptionSchema,
    scale: scale.optional(),
  }),
  logged: z.object({ ...loggedFields, ...fields, item: seenOptionSchema, scale }),
  resolve({ scale = STARS, ...input }, setting, path) {
    if (input.value < scale[0] || input.value > scale[1]) {
      const detail = `is ${input.value}, outside the scale of ${scale[0]} to ${scale[1]}; send your own "scale"`;
      throw new Problem("invalid", detail, [...path, "value"]);
    }
    return { ...input, scale, item: resolveOption(setting, input.item, [...path, "item"]) };
  },
  options: ({ item }) => [item],
  evidence({ value, scale: [low, high] }, { options: [item], average }) {
    const level = average("level");
    const spreads = 1 - (2 * (value - low)) / (high - low);
    return [
      { kind: "tie", better: item, worse: level, spreads, vagueness: TUNING.vagueness },
      { kind: "scale", better: level, worse: level, spreads: 1 },
    ];
  },
});
