import { z } from "zod";
import type { Answer } from "../answers/index.ts";
import { nextLayoutQuestions } from "../ask/layouts.ts";
import { type Progress, progressSchema, questionsHaveEnded } from "../ask/progress.ts";
import { nextQuestions, STRATEGY_NAMES } from "../ask/question.ts";
import { constituentsSchema } from "../candidates/constituents.ts";
import { candidateFields, without } from "../candidates/select.ts";
import { type Contents, narrows, type Source, sourceOf } from "../candidates/source.ts";
import { historyConstraints } from "../learn/constraints.ts";
import { type Fit, solve } from "../learn/solve.ts";
import { fitUser } from "../learn/user.ts";
import { LIMITS } from "../limits.ts";
import { seededRandom } from "../math/random.ts";
import { checkContext, contextSchema } from "../model/context.ts";
import { idSchema, listOf } from "../model/fields.ts";
import { inlineOptionSchema } from "../model/items.ts";
import type { Model } from "../model/model.ts";
import { wholeOptionSchema } from "../model/totals.ts";
import type { Path } from "../problem.ts";
import { TUNING } from "../tuning.ts";
import { withRole } from "./roles.ts";
import {
  type FittedUser,
  learningWindow,
  progressOn,
  type SolvedUser,
  seenBy,
  seenIn,
} from "./user.ts";

export const askingRequest = z.strictObject({
  strategy: z.enum(STRATEGY_NAMES).optional().describe("`information` by default."),
  size: z
    .int()
    .min(1)
    .max(LIMITS.questionSize)
    .optional()
    .describe("Options in a question. One is a card to like, dislike or rate."),
});

export const nextRequest = askingRequest
  .extend({
    ...candidateFields,
    layouts: listOf(idSchema, 0, LIMITS.layoutsPerRequest).optional(),
    constituents: constituentsSchema.optional(),
    context: contextSchema,
    ahead: z.boolean().optional().describe("Adds the question that follows each answer."),
  })
  .meta({ id: "NextQuestion" });

export const questionRequest = nextRequest.extend({
  count: z
    .int()
    .min(1)
    .max(LIMITS.questionsPerRequest)
    .optional()
    .describe("Adds `questions`, a varied batch."),
});

export type QuestionInput = z.infer<typeof questionRequest>;

const differences = withRole(
  "display",
  z.array(z.string()).describe("The attributes that the options differ in."),
);
const context = withRole("verbatim", contextSchema.clone());

export const followUpSchema = z
  .object({
    options: withRole("options", z.array(wholeOptionSchema)),
    differences,
    nodes: z.array(z.string()).describe("The nodes that the renderings differ in."),
    context,
  })
  .meta({ id: "FollowUp", description: "Two whole renderings, where a local change cascades." });

const laterSchema = z
  .object({
    options: withRole("options", z.array(inlineOptionSchema)),
    differences,
    context,
    layout: z.string().optional(),
    node: z.string().optional().describe("The layout's node, or the request's constituent."),
    followUp: followUpSchema.optional(),
  })
  .meta({ id: "LaterQuestion" });

export const questionSchema = laterSchema
  .extend({
    ahead: z
      .array(z.union([laterSchema, z.null()]))
      .optional()
      .describe(
        "For each option, the question after it is chosen. For a card: liked, then disliked.",
      ),
  })
  .meta({ id: "Question" });

export const nextQuestionSchema = z.union([questionSchema, z.null()]);

export const unknownSchema = z
  .array(z.string())
  .optional()
  .describe("Where the request listed items: the ids that the catalog does not have.");

export const askedSchema = progressSchema.extend({
  question: nextQuestionSchema,
  questions: z.array(questionSchema).optional(),
  unknown: unknownSchema,
});

type Question = z.infer<typeof questionSchema>;

/** Refuses a request that the model cannot serve. */
export function sourceFor(
  contents: Contents,
  user: Pick<FittedUser, "history" | "older">,
  request: QuestionInput,
  path: Path = [],
): Source {
  if (request.context) checkContext(contents.model.contexts, request.context, [...path, "context"]);
  return sourceOf(contents, request, seenBy(user), path);
}

/**
 * Questions close in on fine points, where a change of mind would not show. So a long-standing user
 * is now and then asked as if they were new. Among plain items, that would only ask at random.
 */
function fitToAskBy(model: Model, { fit, answerCount }: FittedUser, request: QuestionInput): Fit {
  const isOwn = (request.strategy ?? "information") === "information";
  const isDue = fit.constraintCount >= TUNING.checkFrom && answerCount % TUNING.checkEvery === 0;
  return isOwn && isDue && model.fields.size > 0 ? solve(model, []) : fit;
}

/** So that the cards that are weighed are all new. In another context, a card is another question. */
function withoutCards(model: Model, source: Source, user: FittedUser): Source {
  if (model.contexts.length > 0) return source;
  const cards = seenBy(user, true)();
  const sets: Source["sets"] = (...given) =>
    source.sets(...given).map((set) => (set.place ? set : without(set, cards)));
  return { ...source, sets };
}

/** Seeded by the answers that stand, so that a reload or an undo brings the same question back. */
function ask(model: Model, source: Source, user: FittedUser, request: QuestionInput): Question[] {
  const { id, answerCount, history } = user;
  if (!source.canOffer || questionsHaveEnded(history)) return [];
  const constraints = historyConstraints(model, history);
  const fit = fitToAskBy(model, user, request);
  const asking = { ...request, id, fit, history, answerCount, constraints };
  const random = seededRandom(`${id}/${answerCount}`);
  if (source.layouts) return nextLayoutQuestions(model, source, asking, random);
  const fresh = request.size === 1 ? withoutCards(model, source, user) : source;
  return nextQuestions(model, fresh, asking, random);
}

/** What the reply to each plain answer would ask. */
function lookAhead(
  contents: Contents,
  user: FittedUser,
  request: QuestionInput,
  { options: shown, context }: Question,
): (Question | null)[] {
  const { model } = contents;
  const options = shown.map(({ id, values }) => ({ id, values }));
  // No stored answer has an empty id.
  const answers: Answer[] =
    options.length === 1
      ? (["like", "dislike"] as const).map((type) => ({ id: "", type, item: options[0], context }))
      : options.map((_, chosen) => ({ id: "", type: "choice", options, chosen, context }));
  const next = { ...request, count: undefined, context: request.context ?? context };
  const older = [...(user.older ?? []), ...seenIn(user.history)];
  return answers.map((answer) => {
    const history = learningWindow([...user.history, answer]);
    const later = {
      ...user,
      history,
      older,
      answerCount: user.answerCount + 1,
      fit: fitUser(model, history),
    };
    return ask(model, sourceFor(contents, later, next), later, next)[0] ?? null;
  });
}

/** The questions, and the progress on what they are about. */
export function askFor(
  contents: Contents,
  user: SolvedUser,
  request: QuestionInput,
  isOwnProgress: boolean = narrows(request) || request.context !== undefined,
): { questions: Question[]; progress: Progress; unknown: string[] | undefined } {
  const source = sourceFor(contents, user, request);
  const progress = isOwnProgress
    ? progressOn(contents, user, source, request.context)
    : user.progress;
  const questions = ask(contents.model, source, user, request);
  if (request.ahead && questions[0])
    questions[0] = { ...questions[0], ahead: lookAhead(contents, user, request, questions[0]) };
  return { questions, progress, unknown: source.unknown };
}

export function questionOf(
  contents: Contents,
  user: SolvedUser,
  request: QuestionInput,
): z.infer<typeof askedSchema> {
  const { questions, progress, unknown } = askFor(contents, user, request);
  const [question = null] = questions;
  const ended = !question && !progress.done && { done: true, doneBecause: "nothing-left" as const };
  return {
    question,
    questions: request.count ? questions : undefined,
    ...progress,
    ...ended,
    unknown,
  };
}
