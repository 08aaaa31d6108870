import { identify } from "../answers/identify.ts";
import type { Answer } from "../answers/index.ts";
import type { Contents } from "../candidates/source.ts";
import { newId } from "../client/transport.ts";
import { digest } from "../files/digest.ts";
import { fitUser } from "../learn/user.ts";
import { comparisonSchema } from "../sliders/columns.ts";
import { answeredOf, answersRequest, checkNext, resolveAnswers, stepOf } from "../stages/answer.ts";
import {
  askingRequest,
  type QuestionInput,
  questionOf,
  questionRequest,
} from "../stages/question.ts";
import { bestOf, bestRequest, rankingOf, rankRequest } from "../stages/rank.ts";
import { renderFor, renderRequest } from "../stages/render.ts";
import { slidersOf } from "../stages/sliders.ts";
import { solutionOf, solveRequest, stateOf } from "../stages/state.ts";
import {
  type LoggedUser,
  learningWindow,
  progressOn,
  type SolvedUser,
  seenIn,
} from "../stages/user.ts";
import { check, copy } from "./json.ts";
import { append, type Entry, standingAnswers, undo, writeLog } from "./log.ts";
import type { User } from "./types.ts";

function readAnswers(standing: readonly Answer[]): Pick<LoggedUser, "history" | "older"> {
  const history = learningWindow(standing);
  return { history, older: history.length < standing.length ? seenIn(standing) : [] };
}

function solveLog(contents: Contents, id: string, entries: readonly Entry[]): SolvedUser {
  const standing = standingAnswers(entries);
  const answerCount = standing.length;
  const undos = entries.length - answerCount;
  const read = readAnswers(standing);
  const fit = fitUser(contents.model, read.history);
  const user = { id, version: entries.length + undos, answerCount, ...read, fit };
  return { ...user, progress: progressOn(contents, user) };
}

export function createUser(contents: Contents, id: string, saved: readonly Entry[]): User {
  let entries = saved;
  let solved: SolvedUser | undefined;
  const user = (): SolvedUser => {
    solved ??= solveLog(contents, id, entries);
    return solved;
  };
  /** The log changes only once there is a reply. */
  const change = <Reply>(changed: readonly Entry[], reply: (after: SolvedUser) => Reply): Reply => {
    const after = solveLog(contents, id, changed);
    const result = copy(reply(after));
    [entries, solved] = [changed, after];
    return result;
  };
  return {
    answer(answers, sentAsking = {}) {
      const asking = check(askingRequest, sentAsking);
      const submission = identify<QuestionInput>(check(answersRequest, answers), newId, digest);
      const before = solved ?? readAnswers(standingAnswers(entries));
      const longer = append(entries, submission, (fresh) =>
        resolveAnswers(contents, before, fresh),
      );
      checkNext(contents, submission);
      return change(longer, (after) => answeredOf(contents, after, submission, asking));
    },
    undo(answerId, sentAsking = {}) {
      const asking = check(askingRequest, sentAsking);
      return change(undo(entries, answerId), (after) => stepOf(contents, after, asking));
    },
    state: () => copy(stateOf(contents.model, user())),
    solve: (sent = {}) => copy(solutionOf(contents, user(), check(solveRequest, sent))),
    question: (sent = {}) => copy(questionOf(contents, user(), check(questionRequest, sent))),
    rank: (sent = {}) => copy(rankingOf(contents, user(), check(rankRequest, sent))),
    best: (sent = {}) => copy(bestOf(contents, user(), check(bestRequest, sent))),
    render: (sent) => copy(renderFor(contents, user(), check(renderRequest, sent))),
    sliders: (sent = {}) => copy(slidersOf(contents, user(), check(comparisonSchema, sent))),
    log: () => writeLog(entries),
  };
}
