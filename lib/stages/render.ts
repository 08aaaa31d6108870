// `layouts` must hold the one that is named, if the model has it.
import { z } from "zod";
import type { Contents } from "../candidates/source.ts";
import { type FollowUp, findFollowUp } from "../layout/cascade.ts";
import type { Override } from "../layout/critique.ts";
import { choicesSchema, sizeSchema } from "../layout/definition.ts";
import { inContext, noLayout } from "../layout/layout.ts";
import { createWork, render } from "../layout/render.ts";
import { fitUser } from "../learn/user.ts";
import { type Context, checkContext, contextSchema } from "../model/context.ts";
import { idSchema } from "../model/fields.ts";
import { inUnits } from "../model/weights.ts";
import type { FittedUser } from "./user.ts";

export const renderRequest = z.strictObject({
  layout: idSchema,
  screen: sizeSchema.optional().describe("In place of the layout's own."),
  pins: choicesSchema.optional(),
  context: contextSchema,
});

export const renderingSchema = sizeSchema
  .extend({
    choices: z.record(z.string(), z.string()).describe("An option's id for each node's id."),
    score: z.number(),
    boxes: z.record(z.string(), sizeSchema.extend({ x: z.number(), y: z.number() })),
  })
  .meta({ id: "Rendering" });

type Layouts = Pick<Contents, "model" | "layouts" | "makeRoom">;

export function renderFor(
  { model, layouts, makeRoom }: Layouts,
  { fit }: Pick<FittedUser, "fit">,
  request: z.infer<typeof renderRequest>,
): z.infer<typeof renderingSchema> {
  const layout = layouts.get(request.layout);
  if (!layout) throw noLayout(request.layout);
  checkContext(model.contexts, request.context, ["context"]);
  return render(
    inContext(model, layout, request.context),
    inUnits(model, fit.weights),
    request,
    createWork({ onGrowth: makeRoom }),
  );
}

/** The screen that the user overrode came from their weights before that, so the follow-up does too. */
export function afterOverride(
  { model, layouts, makeRoom }: Layouts,
  { history }: FittedUser,
  override: Override & { id: string; context?: Context },
): { followUp?: FollowUp } {
  const layout = layouts.get(override.layout);
  const place = history.findIndex(({ id }) => id === override.id);
  if (!layout || place < 0) return {};
  const { weights } = fitUser(model, history.slice(0, place));
  const change = { ...override, between: [override.from, override.to] };
  return {
    followUp: findFollowUp(model, layout, weights, change, createWork({ onGrowth: makeRoom })),
  };
}
