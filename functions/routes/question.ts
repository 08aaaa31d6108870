import { askedSchema, questionOf, questionRequest } from "../../lib/stages/question.ts";
import { withScope } from "../../lib/store/scope.ts";
import { readSnapshot } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { briefly } from "../http/brief.ts";
import { loadContents, solveUser } from "../http/load.ts";
import { createRouter, json, replies, USER, userParams } from "../http/routes.ts";
import { checkConstituents } from "../http/sizes.ts";

export const question = createRouter();

question.openapi(
  briefly({
    ...access.user,
    method: "post",
    path: `${USER}/question`,
    operationId: "askQuestion",
    request: { params: userParams, body: { content: json(questionRequest) } },
    responses: replies("The next question, or null if none is left.", askedSchema),
  }),
  (context) =>
    withScope(context.var.user, async (scope) => {
      const request = context.req.valid("json");
      checkConstituents(scope.stored.definition, request.constituents);
      const snapshot = await readSnapshot(scope, "history");
      const contents = await loadContents(scope, request.layouts);
      const user = solveUser(context, scope, contents, snapshot);
      return context.json(questionOf(contents, user, request), 200);
    }),
);
