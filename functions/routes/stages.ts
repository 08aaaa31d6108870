// The routes that only read: each loads a user and the model's contents, and calls one stage.
import { z } from "@hono/zod-openapi";
import { type Comparison, comparisonSchema } from "../../lib/sliders/columns.ts";
import { askedSchema, questionOf, questionRequest } from "../../lib/stages/question.ts";
import * as rank from "../../lib/stages/rank.ts";
import { renderFor, renderingSchema, renderRequest } from "../../lib/stages/render.ts";
import * as sliders from "../../lib/stages/sliders.ts";
import { solutionOf, solutionSchema, solveRequest, stateSchema } from "../../lib/stages/state.ts";
import { makeRoom } from "../../lib/store/cache.ts";
import { loadLayouts } from "../../lib/store/catalog/layouts.ts";
import { access } from "../http/access.ts";
import {
  loadContents,
  loadFitted,
  loadItems,
  loadState,
  loadUser,
  solveUser,
} from "../http/load.ts";
import { route } from "../http/route.ts";
import { MODEL, USER } from "../http/routes.ts";
import { checkConstituents, checkListed, checkRanking } from "../http/sizes.ts";

const query = z.object({
  items: z
    .string()
    .optional()
    .describe("Item ids, separated by commas. Without it, the whole catalog."),
  method: comparisonSchema.shape.method,
});

function fromQuery({ items, method }: z.infer<typeof query>): Comparison {
  return { items: items?.split(",").filter((id) => id !== ""), method };
}

/** Each takes its comparison from the query of a GET, or from the body of a POST. */
const comparisons = [
  { method: "GET", verb: "read", input: { query } },
  { method: "POST", verb: "query", input: { body: comparisonSchema } },
].flatMap(({ method, verb, input }) => [
  route(access.modelReader, `${method} ${MODEL}/tradeoffs`, {
    id: `${verb}Tradeoffs`,
    ...input,
    reply: ["The trade-offs R among the items.", sliders.tradeoffsSchema],
    run: async (scope, { body, query }) =>
      sliders.tradeoffsOf(await loadItems(scope, body), body ?? fromQuery(query)),
  }),
  route(access.user, `${method} ${USER}/sliders`, {
    id: `${verb}Sliders`,
    ...input,
    reply: ["The user's sliders, and their personal matrix P.", sliders.slidersSchema],
    isBrief: true,
    async run(scope, { body, query }) {
      const user = await loadFitted(scope, "history", body);
      return sliders.slidersOf(await loadItems(scope, body), user, body ?? fromQuery(query));
    },
  }),
]);

export const stages = [
  route(access.user, `GET ${USER}/weights`, {
    id: "readWeights",
    reply: ["The user's state, with an ETag.", stateSchema],
    isBrief: true,
    isTagged: true,
    hasState: true,
    run: loadState,
  }),
  route(access.user, `POST ${USER}/solve`, {
    id: "solve",
    body: solveRequest,
    reply: ["The state, solved from the log without the cache.", solutionSchema],
    isBrief: true,
    async run(scope, { body }) {
      const user = await loadFitted(scope, "log");
      return solutionOf(await loadContents(scope), user, body);
    },
  }),
  route(access.user, `POST ${USER}/question`, {
    id: "askQuestion",
    body: questionRequest,
    reply: ["The next question, or null if none is left.", askedSchema],
    isBrief: true,
    async run(scope, { body }) {
      checkConstituents(scope.stored.definition, body.constituents);
      const user = await loadUser(scope, "history", body);
      const contents = await loadContents(scope, body.layouts);
      checkListed(scope.stored, body.items);
      return questionOf(contents, solveUser(scope, contents, user), body);
    },
  }),
  route(access.user, `POST ${USER}/rank`, {
    id: "rank",
    body: rank.rankRequest,
    reply: ["The candidates, best first.", rank.rankingSchema],
    isBrief: true,
    async run(scope, { body }) {
      const user = await loadFitted(scope, "fit", body);
      return rank.rankingOf(await loadItems(scope, body), user, body, (catalog, rows) =>
        checkRanking(scope.stored, catalog, rows, body),
      );
    },
  }),
  route(access.user, `POST ${USER}/best`, {
    id: "findBest",
    body: rank.bestRequest,
    reply: ["The best setting so far or, of items, the best one.", rank.bestSchema],
    isBrief: true,
    async run(scope, { body }) {
      const user = await loadFitted(scope, "fit", body);
      return rank.bestOf(await loadItems(scope, body), user, body);
    },
  }),
  route(access.user, `POST ${USER}/render`, {
    id: "render",
    body: renderRequest,
    reply: ["The best rendering that fits, with the user's overrides held.", renderingSchema],
    isBrief: true,
    async run(scope, { body }) {
      const reading = [loadFitted(scope, "history"), loadLayouts(scope, [body.layout])] as const;
      const [user, layouts] = await Promise.all(reading);
      return renderFor({ model: scope.stored.model, layouts, makeRoom }, user, body);
    },
  }),
  ...comparisons,
];
