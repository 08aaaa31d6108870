import { fitUser } from "../../lib/learn/user.ts";
import {
  solutionOf,
  solutionSchema,
  solveRequest,
  stateOf,
  stateSchema,
} from "../../lib/stages/state.ts";
import { readSnapshot } from "../../lib/store/users/snapshot.ts";
import { access } from "../http/access.ts";
import { loadContents, loadSolved } from "../http/load.ts";
import { route } from "../http/route.ts";
import { USER } from "../http/routes.ts";

export const weights = [
  route(access.user, `GET ${USER}/weights`, {
    id: "readWeights",
    reply: ["The user's state, with an ETag.", stateSchema],
    isBrief: true,
    isTagged: true,
    run: async (scope, { context }) =>
      stateOf(scope.stored.model, await loadSolved(context, scope)),
  }),
  route(access.user, `POST ${USER}/solve`, {
    id: "solve",
    body: solveRequest,
    reply: ["The state, solved from the log without the cache.", solutionSchema],
    isBrief: true,
    async run(scope, { body, context }) {
      const logged = await readSnapshot(scope, "log");
      const contents = await loadContents(scope);
      context.var.meter.confirm();
      return solutionOf(
        contents,
        { ...logged, fit: fitUser(contents.model, logged.history) },
        body,
      );
    },
  }),
];
