import { findFollowUp, tryRender } from "../layout/cascade.ts";
import { layoutConstituents } from "../layout/constituents.ts";
import { inContext, type Layout } from "../layout/layout.ts";
import { createWork } from "../layout/render.ts";
import type { Random } from "../math/random.ts";
import type { Model } from "../model/model.ts";
import { optionFactors } from "../model/options.ts";
import { subtract } from "../model/values.ts";
import type { Constituent } from "../rank/contests.ts";
import { AskedPairs } from "./asked.ts";
import { isOpen } from "./pick.ts";
import { nextQuestions, type Question, type QuestionRequest } from "./question.ts";

/**
 * Questions about one node with all else equal. Where the two options would lead to different
 * screens elsewhere too, the question carries that comparison as its follow-up.
 */
export function nextLayoutQuestions(
  model: Model,
  layouts: ReadonlyMap<string, Layout>,
  nodes: readonly Constituent[],
  request: QuestionRequest,
  random: Random,
  work = createWork(),
): Question[] {
  const { weights, strategy, history } = request;
  // Only this strategy goes by what each node shows now, which takes a search.
  const situate = ([id, layout]: [string, Layout]): Constituent[] => {
    const present = tryRender(inContext(model, layout, request.context), weights, {}, work);
    return layoutConstituents(model, id, layout, present?.choices);
  };
  const constituents = strategy === "outcome-based" ? [...layouts].flatMap(situate) : nodes;
  const asked = new AskedPairs(model, history, weights);
  return nextQuestions(constituents, request, random).map((question) => {
    const { options, node = "", context } = question;
    const layout = layouts.get(question.layout ?? "");
    if (!layout || options.length !== 2) return question;
    const change = { node, between: options.map(({ id }) => id ?? ""), context };
    const followUp = findFollowUp(model, layout, weights, change, work);
    if (!followUp) return question;
    const [left, right] = followUp.options.map((option) => optionFactors(model, option, context));
    const difference = subtract(left, right);
    if (!isOpen(difference, model.directed) || asked.has([], difference, context)) return question;
    asked.add([], difference, context);
    return { ...question, followUp };
  });
}
