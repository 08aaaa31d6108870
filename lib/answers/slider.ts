// Slider moves give no evidence: they set the weights outright. See lib/learn/user.ts.
import { z } from "zod";
import { comparisonSchema } from "../sliders/columns.ts";
import { moveSchema, sliderMoveSchema } from "../sliders/moves.ts";
import { answerKind, loggedFields, sentFields } from "./kind.ts";

const nothing = (): never[] => [];

export const slider = answerKind({
  sent: z.strictObject({ ...moveSchema.shape, ...sentFields }),
  logged: sliderMoveSchema,
  resolve: (input, setting, path) => setting.moveSlider(input, path),
  options: nothing,
  evidence: nothing,
});

const type = z.literal("slider-reset");

export const sliderReset = answerKind({
  sent: z.strictObject({ ...comparisonSchema.shape, ...sentFields, type }),
  logged: z.object({ ...loggedFields, type }),
  resolve: ({ id, type }) => ({ id, type }),
  options: nothing,
  evidence: nothing,
});
