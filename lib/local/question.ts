import { nextLayoutQuestions } from "../ask/layouts.ts";
import { progressOf, questionsHaveEnded } from "../ask/progress.ts";
import { nextQuestions, type Question } from "../ask/question.ts";
import { seededRandom } from "../math/random.ts";
import { checkContext } from "../model/context.ts";
import { confidenceOf } from "../rank/confidence.ts";
import type { QuestionRequest } from "./requests.ts";
import type { SolvedUser } from "./state.ts";
import { SUBJECT_FIELDS, type Subject, subjectOf } from "./subject.ts";
import type { User } from "./types.ts";

/** The seed is the service's, so the same user gets the same questions from both. */
function ask(user: SolvedUser, subject: Subject, asking: QuestionRequest): Question[] {
  const { id, model, answerCount, history, constraints, fit } = user;
  if (questionsHaveEnded(history, answerCount)) return [];
  const random = seededRandom(`${id}/${answerCount}`);
  const request = { ...asking, ...fit, history, constraints };
  if (subject.layouts) return nextLayoutQuestions(model, subject.layouts, request, random);
  return nextQuestions(subject.constituents, request, random);
}

/** For the reply to an answer or an undo. */
export function nextQuestion(user: SolvedUser, asking: QuestionRequest): Question | null {
  return ask(user, subjectOf(user), asking)[0] ?? null;
}

export function questionOf(
  user: SolvedUser,
  request: QuestionRequest,
): ReturnType<User["question"]> {
  const { model, history, fit } = user;
  const { context, count } = request;
  const subject = subjectOf(user, request);
  if (context) checkContext(model.contexts, context, ["context"]);
  const questions = ask(user, subject, request);
  const progress =
    context || SUBJECT_FIELDS.some((name) => request[name])
      ? progressOf(model, history, confidenceOf(model, subject.constituents, fit, context))
      : user.progress;
  const ranOut = questions.length === 0 && !progress.done;
  return {
    question: questions[0] ?? null,
    questions: count ? questions : undefined,
    ...progress,
    ...(ranOut && { done: true, doneBecause: "nothing-left" }),
    unknown: subject.unknown,
  };
}
