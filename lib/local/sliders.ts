import { checkContext } from "../model/context.ts";
import type { Comparison } from "../sliders/columns.ts";
import { currentSliders, viewSliders } from "../sliders/moves.ts";
import { candidatesOf } from "./contents.ts";
import type { SolvedUser } from "./state.ts";
import type { Sliders } from "./types.ts";

export function slidersOf(user: SolvedUser, comparison: Comparison): Sliders {
  const { catalog, model, history, fit } = user;
  if (comparison.context) checkContext(model.contexts, comparison.context, ["context"]);
  const { unknown } = candidatesOf(user, comparison.items);
  const sliders = currentSliders(model, history, () => fit.weights);
  return { ...viewSliders(catalog, sliders, history, comparison), unknown } as Sliders;
}
