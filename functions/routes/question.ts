import { askedSchema, questionOf, questionRequest } from "../../lib/stages/question.ts";
import { readsOlder } from "../../lib/stages/user.ts";
import { withOlder } from "../../lib/store/users/seen.ts";
import { readSnapshot } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { loadContents, solveUser } from "../http/load.ts";
import { route } from "../http/route.ts";
import { USER } from "../http/routes.ts";
import { checkConstituents } from "../http/sizes.ts";

export const question = route(access.user, `POST ${USER}/question`, {
  id: "askQuestion",
  body: questionRequest,
  reply: ["The next question, or null if none is left.", askedSchema],
  isBrief: true,
  async run(scope, { body, context }) {
    checkConstituents(scope.stored.definition, body.constituents);
    const snapshot = await withOlder(scope, readSnapshot(scope, "history"), readsOlder(body));
    const contents = await loadContents(scope, body.layouts);
    return questionOf(contents, solveUser(context, scope, contents, snapshot), body);
  },
});
