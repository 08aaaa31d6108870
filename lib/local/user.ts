import { resolveAnswers } from "../ingest/resolve.ts";
import { inContext } from "../layout/layout.ts";
import { render } from "../layout/render.ts";
import { checkContext } from "../model/context.ts";
import { rank } from "../rank/rank.ts";
import { type Contents, candidatesOf, layoutOf } from "./contents.ts";
import { extrasOf } from "./extras.ts";
import { check, copy } from "./json.ts";
import { append, type Entry, undo, writeLog } from "./log.ts";
import { nextQuestion, questionOf } from "./question.ts";
import {
  answersRequest,
  askingRequest,
  comparisonRequest,
  questionRequest,
  rankRequest,
  renderRequest,
} from "./requests.ts";
import { slidersOf } from "./sliders.ts";
import { solutionOf, solveLog, stateOf } from "./state.ts";
import type { User } from "./types.ts";

export function createUser(contents: Contents, id: string, saved: readonly Entry[]): User {
  let user = solveLog(contents, id, saved);
  return {
    answer(answers, sentAsking = {}) {
      const asking = check(askingRequest, sentAsking);
      const { entries, inputs } = append(user.entries, check(answersRequest, answers), (fresh) =>
        resolveAnswers(user, fresh),
      );
      user = solveLog(contents, id, entries);
      const last = inputs.at(-1);
      const question = nextQuestion(user, { ...asking, context: last?.context });
      const ids = inputs.map((input) => input.id);
      return copy({ ...stateOf(user), ids, question, ...extrasOf(user, last) });
    },
    undo(answerId, sentAsking = {}) {
      const asking = check(askingRequest, sentAsking);
      user = solveLog(contents, id, undo(user.entries, answerId));
      return copy({ ...stateOf(user), question: nextQuestion(user, asking) });
    },
    state: () => copy(stateOf(user)),
    solve: () => copy(solutionOf(user)),
    question: (request = {}) => copy(questionOf(user, check(questionRequest, request))),
    rank(request = {}) {
      const { items, ...options } = check(rankRequest, request);
      const { catalog, indexes, unknown } = candidatesOf(contents, items);
      return copy({ ...rank(catalog, user.fit, { ...options, indexes }), unknown });
    },
    render(request) {
      const { model, fit } = user;
      const { layout: layoutId, context, ...options } = check(renderRequest, request);
      const layout = layoutOf(contents, layoutId);
      checkContext(model.contexts, context, ["context"]);
      const weights = fit.weights.map((weight) => weight * model.prior.unit);
      return copy(render(inContext(model, layout, context), weights, options));
    },
    sliders: (request = {}) => copy(slidersOf(user, check(comparisonRequest, request))),
    log: () => writeLog(user.entries),
  };
}
