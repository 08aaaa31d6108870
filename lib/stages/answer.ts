// An answer takes two steps, with the log's write between them: it is resolved, and then replied to.
import { z } from "zod";
import type { Sent, Submission } from "../answers/identify.ts";
import { type Answer, type AnswerInput, kindOf, sentAnswerSchema } from "../answers/index.ts";
import type { Setting } from "../answers/kind.ts";
import { selectCandidates } from "../candidates/select.ts";
import { type Contents, narrows } from "../candidates/source.ts";
import { overrideSchema } from "../layout/critique.ts";
import type { Fit } from "../learn/solve.ts";
import { fitUser } from "../learn/user.ts";
import { LIMITS } from "../limits.ts";
import { checkContext } from "../model/context.ts";
import { listOf } from "../model/fields.ts";
import { Problem, unlessRefused } from "../problem.ts";
import { resolveMove } from "../sliders/moves.ts";
import {
  askFor,
  followUpSchema,
  nextQuestionSchema,
  nextRequest,
  type QuestionInput,
  sourceFor,
} from "./question.ts";
import { afterOverride } from "./render.ts";
import { afterMove, movedSchema } from "./sliders.ts";
import { stateOf, stateSchema } from "./state.ts";
import { type LoggedUser, learningWindow, readsOlder, type SolvedUser, seenBy } from "./user.ts";

export const answerSchema = sentAnswerSchema({
  next: nextRequest.optional().describe("Shapes the reply's question. It is not stored."),
}).meta({ id: "Answer" });

export const answersRequest = z.union([
  answerSchema,
  listOf(answerSchema, 0, LIMITS.answersPerRequest),
]);

export const stepSchema = stateSchema.extend({ question: nextQuestionSchema }).meta({ id: "Step" });

export const answeredSchema = stepSchema.extend({
  ids: z.array(z.string()).describe("The answers' ids, in order."),
  followUp: followUpSchema.optional(),
  ...movedSchema.partial().shape,
});

type Answers = Submission<QuestionInput>;

/** Only a slider move starts from what the user has said before. */
export function needsHistory({ sent }: Answers): boolean {
  return sent.some(({ input }) => input.type === "slider");
}

/** Whether a move, or the next question, leaves out what the user has answered about. */
export function needsOlder({ sent, next }: Answers, asking: QuestionInput): boolean {
  const moves = sent.flatMap(({ input }) => ("unseen" in input ? input : []));
  return [{ ...asking, ...next?.request }, ...moves].some(readsOlder);
}

export function layoutsNamed({ sent, next }: Answers): string[] {
  const overridden = sent.flatMap(({ input }) => ("layout" in input && input.layout) || []);
  return [...overridden, ...(next?.request.layouts ?? [])];
}

/** A run of moves over the same items takes one matrix. Each new run takes another. */
function checkRuns(sent: readonly Sent[]): void {
  const keys = sent.map(({ input }) =>
    input.type === "slider" ? JSON.stringify({ ...input, id: 0, attribute: 0, to: 0 }) : undefined,
  );
  const runs = keys.filter((key, index) => key !== undefined && key !== keys[index - 1]).length;
  if (runs <= LIMITS.sliderRuns) return;
  const detail = `These answers hold ${runs} separate runs of slider moves. Send at most ${LIMITS.sliderRuns} runs at a time.`;
  throw new Problem("too-large", detail);
}

/** Checks answers, and makes each self-contained. A move starts from what those before it leave. */
export function resolveAnswers(
  contents: Pick<Contents, "model" | "catalog" | "layouts" | "formerNames">,
  user: Pick<LoggedUser, "history" | "older"> & { fit?: Fit },
  sent: readonly Sent[],
): Answer[] {
  checkRuns(sent);
  const { model } = contents;
  const answers: Answer[] = [];
  const moveSlider: Setting["moveSlider"] = (move, path) => {
    const history = learningWindow([...user.history, ...answers]);
    const fit = (answers.length === 0 && user.fit) || fitUser(model, history);
    const candidates = selectCandidates(
      contents,
      move,
      seenBy({ ...user, history: [...user.history, ...answers] }),
      path,
    );
    return resolveMove(model, candidates, { ...fit, history }, move, path);
  };
  for (const { input, path } of sent) {
    checkContext(model.contexts, input.context, [...path, "context"]);
    if (input.type === "slider-reset") selectCandidates(contents, input, () => [], path);
    answers.push(kindOf(input).resolve(input, { ...contents, moveSlider }, path));
  }
  return answers;
}

/** Before anything is stored, since a refused request must store nothing. */
export function checkNext(contents: Contents, { next }: Answers): void {
  if (next) sourceFor(contents, { history: [] }, next.request, next.path);
}

/** The reply to an undo, and most of that to an answer. */
export function stepOf(
  contents: Contents,
  user: SolvedUser,
  request: QuestionInput,
  isOwnProgress = false,
): z.infer<typeof stepSchema> {
  const { questions, progress } = askFor(contents, user, request, isOwnProgress);
  return {
    ...stateOf(contents.model, { ...user, progress }, true),
    question: questions[0] ?? null,
  };
}

function extrasOf(contents: Contents, user: SolvedUser, last: AnswerInput | undefined): object {
  if (last?.type === "slider" || last?.type === "slider-reset")
    return afterMove(contents, user, last);
  if (!last || !("layout" in last)) return {};
  return afterOverride(contents, user, { ...last, ...overrideSchema.parse(last) });
}

/** `user` has the answers in their log. The next question stays in the last one's context. */
export function answeredOf(
  contents: Contents,
  user: SolvedUser,
  { ids, sent, next }: Answers,
  asking: QuestionInput,
): z.infer<typeof answeredSchema> {
  const last = sent.at(-1)?.input;
  const request = { ...asking, ...next?.request };
  const isOwnProgress = narrows(request) || request.context !== undefined;
  const situated = { ...request, context: request.context ?? last?.context };
  // A retry's last answer may no longer suit the model, and what is stored must not be refused.
  const step =
    unlessRefused(() => stepOf(contents, user, situated, isOwnProgress)) ??
    stepOf(contents, user, asking);
  return { ...step, ids, ...unlessRefused(() => extrasOf(contents, user, last)) };
}
