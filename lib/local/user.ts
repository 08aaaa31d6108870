import type { AnswerInput } from "../ingest/input.ts";
import { resolveAnswers } from "../ingest/resolve.ts";
import { createWork } from "../layout/render.ts";
import { LIMITS } from "../limits.ts";
import { rank } from "../rank/rank.ts";
import { questionOf, stepOf } from "../stages/question.ts";
import { afterOverride, renderFor } from "../stages/render.ts";
import {
  answersRequest,
  askingRequest,
  comparisonRequest,
  questionRequest,
  rankRequest,
  renderRequest,
} from "../stages/requests.ts";
import { afterMove, slidersOf } from "../stages/sliders.ts";
import { type SolvedUser, solutionOf, solveHistory, stateOf } from "../stages/state.ts";
import { type Contents, candidatesOf, subjectOf } from "./contents.ts";
import { check, toReply } from "./json.ts";
import { append, type Entry, standingAnswers, undo, writeLog } from "./log.ts";
import type { User } from "./types.ts";

function solveLog(contents: Contents, id: string, entries: readonly Entry[]): SolvedUser {
  const standing = standingAnswers(entries);
  const answerCount = standing.length;
  const undos = entries.length - answerCount;
  const history = standing.slice(-LIMITS.historyAnswers);
  const user = { id, model: contents.model, version: entries.length + undos, answerCount, history };
  return solveHistory(user, subjectOf(contents));
}

function extrasOf(contents: Contents, user: SolvedUser, last: AnswerInput | undefined): object {
  if (last?.type === "slider" || last?.type === "slider-reset")
    return afterMove(user, contents.catalog, candidatesOf(contents, last.items), last);
  return last && "layout" in last ? afterOverride(user, contents.layouts, last, createWork()) : {};
}

export function createUser(contents: Contents, id: string, saved: readonly Entry[]): User {
  let entries = saved;
  let user = solveLog(contents, id, entries);
  const change = (changed: readonly Entry[]): void => {
    user = solveLog(contents, id, changed);
    entries = changed;
  };
  return {
    answer(answers, sentAsking = {}) {
      const asking = check(askingRequest, sentAsking);
      const { ids, last, longer } = append(entries, check(answersRequest, answers), (fresh) =>
        resolveAnswers({ ...contents, history: user.history, fit: user.fit }, fresh),
      );
      change(longer);
      const step = stepOf(
        user,
        subjectOf(contents),
        { ...asking, context: last?.context },
        createWork,
      );
      return toReply({ ...step, ids, ...extrasOf(contents, user, last) });
    },
    undo(answerId, sentAsking = {}) {
      const asking = check(askingRequest, sentAsking);
      change(undo(entries, answerId));
      return toReply(stepOf(user, subjectOf(contents), asking, createWork));
    },
    state: () => toReply(stateOf(user)),
    solve: () => toReply(solutionOf(user)),
    question(sent = {}) {
      const request = check(questionRequest, sent);
      return toReply(questionOf(user, subjectOf(contents, request), request, createWork));
    },
    rank(sent = {}) {
      const { items, ...options } = check(rankRequest, sent);
      const { catalog, indexes, unknown } = candidatesOf(contents, items);
      return toReply({ ...rank(catalog, user.fit, { ...options, indexes }), unknown });
    },
    render: (sent) =>
      toReply(renderFor(user, contents.layouts, check(renderRequest, sent), createWork())),
    sliders(sent = {}) {
      const request = check(comparisonRequest, sent);
      return toReply(
        slidersOf(user, contents.catalog, candidatesOf(contents, request.items), request),
      );
    },
    log: () => writeLog(entries),
  };
}
