import { layoutConstituents } from "../candidates/layouts.ts";
import type { Source } from "../candidates/source.ts";
import { toFollowUp } from "../layout/cascade.ts";
import { renderChange } from "../layout/change.ts";
import { type Layout, situate } from "../layout/layout.ts";
import { LAYOUT_LIMITS } from "../layout/limits.ts";
import { type Rendering, render } from "../layout/render.ts";
import { Work } from "../layout/search/work.ts";
import type { Random } from "../math/random.ts";
import type { Context } from "../model/context.ts";
import { subtract } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { optionFeatures } from "../model/options.ts";
import { inUnits } from "../model/weights.ts";
import { unlessRefused } from "../problem.ts";
import { AskedPairs } from "./asked.ts";
import { isOpen } from "./pick.ts";
import { type Asking, nextQuestions, type Question } from "./question.ts";

interface Shown {
  readonly layout: Layout;
  /** None where nothing fits, or where the search is past its bound. */
  readonly present: Rendering | undefined;
}

/**
 * Questions about one node with all else equal. Where the two options would lead to different
 * screens elsewhere too, the question carries that comparison as its follow-up.
 */
export function nextLayoutQuestions(
  model: Model,
  { layouts = new Map(), sets, makeRoom }: Source,
  request: Asking,
  random: Random,
): Question[] {
  const { fit, strategy, history } = request;
  const weights = inUnits(model, fit.weights);
  const work = new Work({ steps: LAYOUT_LIMITS.aidSteps, onGrowth: makeRoom });
  const known = new Map<string, Shown>();
  const show = (id: string, context: Context | undefined): Shown => {
    const key = JSON.stringify([id, context]);
    if (!known.has(key)) {
      const layout = situate(model, layouts.get(id) as Layout, { context });
      known.set(key, { layout, present: unlessRefused(() => render(layout, weights, {}, work)) });
    }
    return known.get(key) as Shown;
  };
  // Only this strategy goes by what each node shows now, which takes a search of every layout.
  const situated =
    strategy === "outcome-based" &&
    [...layouts].flatMap(([id, layout]) =>
      layoutConstituents(model, id, layout, show(id, request.context).present?.choices),
    );
  const asked = new AskedPairs(model, history, fit);
  const source = { sets: situated ? () => situated : sets };
  return nextQuestions(model, source, request, random).map((question) => {
    const { options, node = "", context } = question;
    if (question.layout === undefined || options.length !== 2) return question;
    const { layout, present } = show(question.layout, context);
    const screens = options.map(
      ({ id: option = "" }) =>
        present &&
        unlessRefused(() => renderChange(layout, weights, present, { node, option }, work)),
    );
    const followUp = toFollowUp(model, layout, node, screens, context);
    if (!followUp) return question;
    const [left, right] = followUp.options.map((option) => optionFeatures(model, option, context));
    const pair = { ids: [], difference: subtract(left.factors, right.factors), marks: 0, context };
    if (!isOpen(pair, model.directed) || asked.has(pair)) return question;
    asked.add(pair);
    return { ...question, followUp };
  });
}
