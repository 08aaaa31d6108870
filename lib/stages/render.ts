// `layouts` must hold the one that is named, if the model has it.
import type { z } from "zod";
import { findFollowUp } from "../layout/cascade.ts";
import type { Override } from "../layout/critique.ts";
import { inContext, type Layout, noLayout } from "../layout/layout.ts";
import { type Rendering, render } from "../layout/render.ts";
import type { Work } from "../layout/search/work.ts";
import { fitUser } from "../learn/user.ts";
import { checkContext } from "../model/context.ts";
import type { renderRequest } from "./requests.ts";
import type { SolvedUser } from "./state.ts";

export function renderFor(
  { model, fit }: SolvedUser,
  layouts: ReadonlyMap<string, Layout>,
  request: z.infer<typeof renderRequest>,
  work: Work,
): Rendering {
  const layout = layouts.get(request.layout);
  if (!layout) throw noLayout(request.layout);
  checkContext(model.contexts, request.context, ["context"]);
  const weights = fit.weights.map((weight) => weight * model.prior.unit);
  return render(inContext(model, layout, request.context), weights, request, work);
}

/** The screen that the user overrode came from their weights before that, so the follow-up does too. */
export function afterOverride(
  { model, history }: SolvedUser,
  layouts: ReadonlyMap<string, Layout>,
  override: Override,
  work: Work,
) {
  const layout = layouts.get(override.layout);
  const place = history.findIndex(({ id }) => id === override.id);
  if (!layout || place < 0) return {};
  const { weights } = fitUser(model, history.slice(0, place));
  const change = { ...override, between: [override.from, override.to] };
  return { followUp: findFollowUp(model, layout, weights, change, work) };
}
