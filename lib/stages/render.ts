// `layouts` must hold the one that is named, if the model has it.

import { z } from "zod";
import type { Answer } from "../answers/index.ts";
import type { Contents } from "../candidates/source.ts";
import { type FollowUp, toFollowUp } from "../layout/cascade.ts";
import { type Correction, renderCorrected } from "../layout/corrections.ts";
import type { Override } from "../layout/critique.ts";
import { type Choices, choicesSchema, sizeSchema, traceSchema } from "../layout/definition.ts";
import { type Layout, noLayout, situate } from "../layout/layout.ts";
import type { Rendering } from "../layout/render.ts";
import { Work } from "../layout/search/work.ts";
import { decisionOfNode } from "../layout/tree.ts";
import { fitUser } from "../learn/user.ts";
import { type Context, checkContext, contextSchema } from "../model/context.ts";
import { idSchema } from "../model/fields.ts";
import type { Model } from "../model/model.ts";
import { inUnits } from "../model/weights.ts";
import { unlessRefused } from "../problem.ts";
import { standingCorrections } from "./corrections.ts";
import type { FittedUser } from "./user.ts";

export const renderRequest = z.strictObject({
  layout: idSchema,
  screen: sizeSchema.optional().describe("In place of the layout's own."),
  pins: choicesSchema.optional(),
  trace: traceSchema
    .optional()
    .describe("Node ids, in the order that this user used them. In place of the layout's own."),
  context: contextSchema,
});

type RenderInput = z.infer<typeof renderRequest>;

export const renderingSchema = sizeSchema
  .extend({
    choices: z.record(z.string(), z.string()).describe("An option's id for each node's id."),
    score: z.number(),
    boxes: z.record(z.string(), sizeSchema.extend({ x: z.number(), y: z.number() })),
    dropped: z
      .array(z.string())
      .optional()
      .describe("The ids of the user's standing overrides that this screen could not hold."),
  })
  .meta({ id: "Rendering" });

type Layouts = Pick<Contents, "model" | "layouts" | "makeRoom">;

function correctionsOf(
  model: Model,
  layout: Layout,
  history: readonly Answer[],
  { layout: id, screen = layout.screen, context }: RenderInput,
): Correction[] {
  const situation = { layout: id, screen, usualScreen: layout.screen, context };
  return standingCorrections(model, history, situation);
}

export function renderFor(
  { model, layouts, makeRoom }: Layouts,
  { fit, history }: Pick<FittedUser, "fit" | "history">,
  request: RenderInput,
): z.infer<typeof renderingSchema> {
  const layout = layouts.get(request.layout);
  if (!layout) throw noLayout(request.layout);
  checkContext(model.contexts, request.context, ["context"]);
  return renderCorrected(
    situate(model, layout, request),
    inUnits(model, fit.weights),
    request,
    correctionsOf(model, layout, history, request),
    new Work({ onGrowth: makeRoom }),
  );
}

/** The screen that the user overrode came from their answers before that, so the follow-up does too. */
export function afterOverride(
  { model, layouts, makeRoom }: Layouts,
  { history }: FittedUser,
  override: Override & { id: string; context?: Context },
): { followUp?: FollowUp } {
  const { id: critique, node, from, to, screen, pins = {}, context } = override;
  const stored = layouts.get(override.layout);
  const place = history.findIndex(({ id }) => id === critique);
  if (!stored || place < 0) return {};
  const before = history.slice(0, place);
  const layout = situate(model, stored, override);
  const weights = inUnits(model, fitUser(model, before).weights);
  const corrections = correctionsOf(model, layout, before, override);
  const work = new Work({ onGrowth: makeRoom });
  const elsewhere = Object.entries(pins).filter(
    ([id]) => decisionOfNode(layout, id) !== decisionOfNode(layout, node),
  );
  const show = (option: string, pins: Choices, newer: Correction[]): Rendering | undefined => {
    const held = [...newer, ...corrections];
    const shown = unlessRefused(() =>
      renderCorrected(layout, weights, { screen, pins }, held, work),
    );
    return shown?.choices[node] === option ? shown : undefined;
  };
  const force = (option: string): Rendering | undefined =>
    show(option, Object.fromEntries(elsewhere), [{ id: critique, choices: { [node]: option } }]);
  // Forcing an option can break a tie the other way, so the screen that was seen is found as it was.
  const screens = [show(from, pins, []) ?? force(from), force(to)];
  const followUp = toFollowUp(model, layout, node, screens, context);
  if (!followUp) return {};
  const options = followUp.options.map((option) => ({
    ...option,
    shows: { critique, choices: option.meta.choices },
  }));
  return { followUp: { ...followUp, options } };
}
