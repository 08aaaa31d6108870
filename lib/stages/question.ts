import { nextLayoutQuestions } from "../ask/layouts.ts";
import { type Progress, progressOf, questionsHaveEnded } from "../ask/progress.ts";
import { nextQuestions, type Question } from "../ask/question.ts";
import type { Work } from "../layout/search/work.ts";
import { seededRandom } from "../math/random.ts";
import { checkContext } from "../model/context.ts";
import { confidenceOf } from "../rank/confidence.ts";
import type { QuestionInput } from "./requests.ts";
import { type SolvedUser, stateOf } from "./state.ts";
import { SUBJECT_FIELDS, type Subject } from "./subject.ts";

/** Seeded by the answers that stand, so that a reload or an undo brings the same question back. */
function ask(
  user: SolvedUser,
  subject: Subject,
  asking: QuestionInput,
  startSearch: () => Work,
): Question[] {
  const { id, model, answerCount, history, constraints, fit } = user;
  if (questionsHaveEnded(history, answerCount)) return [];
  const random = seededRandom(`${id}/${answerCount}`);
  const request = { ...asking, ...fit, history, constraints };
  return subject.layouts
    ? nextLayoutQuestions(
        model,
        subject.layouts,
        subject.constituents,
        request,
        random,
        startSearch(),
      )
    : nextQuestions(subject.constituents, request, random);
}

/** The reply to an answer or an undo. */
export function stepOf(
  user: SolvedUser,
  subject: Subject,
  asking: QuestionInput,
  startSearch: () => Work,
) {
  const [question = null] = ask(user, subject, asking, startSearch);
  return { ...stateOf(user), question };
}

export function questionOf(
  user: SolvedUser,
  subject: Subject,
  request: QuestionInput,
  startSearch: () => Work,
) {
  const { model, history, fit } = user;
  const { context, count } = request;
  if (context) checkContext(model.contexts, context, ["context"]);
  const questions = ask(user, subject, request, startSearch);
  const [question = null] = questions;
  let progress: Progress = user.progress;
  if (context || SUBJECT_FIELDS.some((name) => request[name]))
    progress = progressOf(model, history, confidenceOf(model, subject.constituents, fit, context));
  if (!question && !progress.done)
    progress = { ...progress, done: true, doneBecause: "nothing-left" };
  return {
    question,
    questions: count ? questions : undefined,
    ...progress,
    unknown: subject.unknown,
  };
}
