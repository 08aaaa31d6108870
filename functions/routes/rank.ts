import {
  bestOf,
  bestRequest,
  bestSchema,
  rankingOf,
  rankingSchema,
  rankRequest,
} from "../../lib/stages/rank.ts";
import { access } from "../http/access.ts";
import { loadFitted, loadItems } from "../http/load.ts";
import { route } from "../http/route.ts";
import { USER } from "../http/routes.ts";
import { checkRanking } from "../http/sizes.ts";

export const rank = [
  route(access.user, `POST ${USER}/rank`, {
    id: "rank",
    body: rankRequest,
    reply: ["The candidates, best first.", rankingSchema],
    isBrief: true,
    async run(scope, { body, context }) {
      const user = await loadFitted(context, scope, "fit", body);
      return rankingOf(await loadItems(scope), user, body, (catalog, rows) =>
        checkRanking(scope.stored, catalog, rows, body),
      );
    },
  }),
  route(access.user, `POST ${USER}/best`, {
    id: "findBest",
    body: bestRequest,
    reply: ["The best setting so far or, of items, the best one.", bestSchema],
    isBrief: true,
    async run(scope, { body, context }) {
      const user = await loadFitted(context, scope, "fit", body);
      return bestOf(await loadItems(scope), user, body);
    },
  }),
];
