import { z } from "@hono/zod-openapi";
import { type Comparison, comparisonSchema } from "../../lib/sliders/columns.ts";
import {
  slidersOf,
  slidersSchema,
  tradeoffsOf,
  tradeoffsSchema,
} from "../../lib/stages/sliders.ts";
import { access } from "../http/access.ts";
import { loadFitted, loadItems } from "../http/load.ts";
import { route } from "../http/route.ts";
import { MODEL, USER } from "../http/routes.ts";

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
export const sliders = [
  { method: "GET", verb: "read", input: { query } },
  { method: "POST", verb: "query", input: { body: comparisonSchema } },
].flatMap(({ method, verb, input }) => [
  route(access.modelReader, `${method} ${MODEL}/tradeoffs`, {
    id: `${verb}Tradeoffs`,
    ...input,
    reply: ["The trade-offs R among the items.", tradeoffsSchema],
    run: async (scope, { body, query }) =>
      tradeoffsOf(await loadItems(scope), body ?? fromQuery(query)),
  }),
  route(access.user, `${method} ${USER}/sliders`, {
    id: `${verb}Sliders`,
    ...input,
    reply: ["The user's sliders, and their personal matrix P.", slidersSchema],
    isBrief: true,
    async run(scope, { body, query, context }) {
      const user = await loadFitted(context, scope, "history", body);
      return slidersOf(await loadItems(scope), user, body ?? fromQuery(query));
    },
  }),
]);
