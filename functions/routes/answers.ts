import { z } from "@hono/zod-openapi";
import { identify, type Sent, type Submission } from "../../lib/answers/identify.ts";
import type { Answer } from "../../lib/answers/index.ts";
import type { Contents } from "../../lib/candidates/source.ts";
import { fitUser } from "../../lib/learn/user.ts";
import { Problem } from "../../lib/problem.ts";
import {
  answeredOf,
  answeredSchema,
  answersRequest,
  checkNext,
  layoutsNamed,
  needsHistory,
  needsOlder,
  resolveAnswers,
  stepOf,
  stepSchema,
} from "../../lib/stages/answer.ts";
import { askingRequest, type QuestionInput } from "../../lib/stages/question.ts";
import { readsOlder } from "../../lib/stages/user.ts";
import type { Scope } from "../../lib/store/scope.ts";
import { hash } from "../../lib/store/tags.ts";
import { appendAnswers, findStoredIds, toEntries, undoAnswer } from "../../lib/store/users/log.ts";
import { withOlder } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { loadContents, loadUser, solve, solveUser } from "../http/load.ts";
import { route } from "../http/route.ts";
import { USER } from "../http/routes.ts";
import { defaultPrice } from "../http/settings.ts";
import { checkSubmission } from "../http/sizes.ts";

const ID_LENGTH = 21;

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
    hasMove ? loadUser(scope, "history", { unseen: needsOlder(submission, {}) }) : { history: [] },
    hasMove && sent.length > 1 ? findNew() : sent,
  ]);
  try {
    return resolveAnswers(contents, user, fresh);
  } catch (error) {
    if (!scope.isFresh || !(error instanceof Problem)) throw error;
    return resolveAnswers(contents, user, await findNew());
  }
}

export const answers = [
  route(access.user, `POST ${USER}/answers`, {
    id: "answer",
    query,
    body: answersRequest,
    reply: ["All the answers stand. The state, and the next question.", answeredSchema],
    isBrief: true,
    hasState: true,
    async run(scope, { body, query, context }) {
      let made = 0;
      // The same in a second run, which must not store the answers twice.
      const newId = () => hash(`${context.var.requestId}/${made++}`).slice(0, ID_LENGTH);
      const submission = identify<QuestionInput>(body, newId, hash);
      const contents = await loadContents(scope, layoutsNamed(submission));
      checkSubmission(scope.stored, contents.catalog, submission);
      checkNext(contents, submission);
      const { fingerprints } = submission;
      // No variable holds the answers, whose values may take tens of megabytes.
      const stored = await appendAnswers(
        scope,
        toEntries(scope.userId, await resolveNew(scope, contents, submission), fingerprints),
        defaultPrice(context.env),
        (user, need) =>
          need === "fit" ? { fit: fitUser(contents.model, user.history) } : solve(contents, user),
      );
      const user = await withOlder(scope, stored, needsOlder(submission, query));
      return answeredOf(contents, solveUser(scope, contents, user), submission, query);
    },
  }),
  route(access.user, `DELETE ${USER}/answers/{id}`, {
    id: "undo",
    query,
    reply: ["The state without the answer, and the next question.", stepSchema],
    isBrief: true,
    hasState: true,
    async run(scope, { params, query }) {
      const snapshot = await withOlder(
        scope,
        await undoAnswer(scope, params.id),
        readsOlder(query),
      );
      const contents = await loadContents(scope);
      return stepOf(contents, solveUser(scope, contents, snapshot), query);
    },
  }),
];
