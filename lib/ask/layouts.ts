import { layoutConstituents } from "../candidates/layouts.ts";
import type { Candidates } from "../candidates/select.ts";
import type { Source } from "../candidates/source.ts";
import { findFollowUp, tryRender } from "../layout/cascade.ts";
import { inContext, type Layout } from "../layout/layout.ts";
import { createWork } from "../layout/render.ts";
import type { Random } from "../math/random.ts";
import { subtract } from "../model/features.ts";
import type { Model } from "../model/model.ts";
import { optionFeatures } from "../model/options.ts";
import { AskedPairs } from "./asked.ts";
import { isOpen } from "./pick.ts";
import { type Asking, nextQuestions, type Question } from "./question.ts";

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
  const work = createWork({ onGrowth: makeRoom });
  // Only this strategy goes by what each node shows now, which takes a search.
  const situate = ([id, layout]: [string, Layout]): Candidates[] => {
    const present = tryRender(inContext(model, layout, request.context), fit.weights, {}, work);
    return layoutConstituents(model, id, layout, present?.choices);
  };
  const situated = strategy === "outcome-based" ? [...layouts].flatMap(situate) : undefined;
  const asked = new AskedPairs(model, history, fit);
  const source = { sets: situated ? () => situated : sets };
  return nextQuestions(model, source, request, random).map((question) => {
    const { options, node = "", context } = question;
    const layout = layouts.get(question.layout ?? "");
    if (!layout || options.length !== 2) return question;
    const change = { node, between: options.map(({ id }) => id ?? ""), context };
    const followUp = findFollowUp(model, layout, fit.weights, change, work);
    if (!followUp) return question;
    const [left, right] = followUp.options.map((option) => optionFeatures(model, option, context));
    const pair = { ids: [], difference: subtract(left.factors, right.factors), marks: 0, context };
    if (!isOpen(pair, model.directed) || asked.has(pair)) return question;
    asked.add(pair);
    return { ...question, followUp };
  });
}
