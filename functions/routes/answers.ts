import { z } from "@hono/zod-openapi";
import { nanoid } from "nanoid";
import { identify, type Sent, type Submission } from "../../lib/answers/identify.ts";
import type { Answer } from "../../lib/answers/index.ts";
import type { Contents } from "../../lib/candidates/source.ts";
import { Problem } from "../../lib/problem.ts";
import {
  answeredOf,
  answeredSchema,
  answersRequest,
  checkNext,
  layoutsNamed,
  needsHistory,
  resolveAnswers,
  stepOf,
  stepSchema,
} from "../../lib/stages/answer.ts";
import { askingRequest, type QuestionInput } from "../../lib/stages/question.ts";
import { type Scope, withScope } from "../../lib/store/scope.ts";
import { hash } from "../../lib/store/tags.ts";
import { appendAnswers, findStoredIds, undoAnswer } from "../../lib/store/users/log.ts";
import { readSnapshot } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { briefly } from "../http/brief.ts";
import { loadContents, solveUser } from "../http/load.ts";
import { answerParams, createRouter, json, replies, USER, userParams } from "../http/routes.ts";
import { defaultPrice } from "../http/settings.ts";
import { checkSubmission } from "../http/sizes.ts";

const query = z.object({
  ...askingRequest.shape,
  size: z.preprocess((text) => text && Number(text), askingRequest.shape.size),
});

/** The answers that the log lacks. A retry must succeed even if its items have gone since. */
async function resolveNew(
  scope: Scope,
  contents: Contents,
  submission: Submission<QuestionInput>,
): Promise<Answer[]> {
  const { sent, fingerprints } = submission;
  const findNew = async (): Promise<Sent[]> => {
    const stored = await findStoredIds(scope, fingerprints);
    return sent.filter(({ input }) => !stored.has(input.id));
  };
  const hasMove = needsHistory(submission);
  // A move starts from what the answers before it leave, so those that are stored must not count twice.
  const [user, fresh] = await Promise.all([
    hasMove ? readSnapshot(scope, "history") : { history: [] },
    hasMove && sent.length > 1 ? findNew() : sent,
  ]);
  try {
    return resolveAnswers(contents, user, fresh);
  } catch (error) {
    if (!scope.isFresh || !(error instanceof Problem)) throw error;
    return resolveAnswers(contents, user, await findNew());
  }
}

export const answers = createRouter();

answers.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/answers`,
    operationId: "answer",
    request: { params: userParams, query, body: { required: true, content: json(answersRequest) } },
    responses: replies("All the answers stand. The state, and the next question.", answeredSchema),
  }),
  (context) => {
    const submission = identify<QuestionInput>(context.req.valid("json"), nanoid, hash);
    const price = defaultPrice(context.env);
    return withScope(context.var.user, async (scope) => {
      checkSubmission(scope.stored, submission);
      const contents = await loadContents(scope, layoutsNamed(submission));
      checkNext(contents, submission);
      const { fingerprints } = submission;
      const snapshot = await appendAnswers(
        scope,
        await resolveNew(scope, contents, submission),
        fingerprints,
        price,
      );
      const user = solveUser(context, scope, contents, snapshot);
      return context.json(answeredOf(contents, user, submission, context.req.valid("query")), 200);
    });
  },
);

answers.openapi(
  briefly({
    ...access.user,
    method: "delete",
    path: `${USER}/answers/{id}`,
    operationId: "undo",
    request: { params: answerParams, query },
    responses: replies("The state without the answer, and the next question.", stepSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const snapshot = await undoAnswer(scope, context.req.valid("param").id);
      const contents = await loadContents(scope);
      const user = solveUser(context, scope, contents, snapshot);
      return context.json(stepOf(contents, user, context.req.valid("query")), 200);
    }),
);
