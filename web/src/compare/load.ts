// What the table shows, for one set of items in one context.
import type { Body, Item, RankedItem, Sliders, Tradeoffs } from "../../../lib/client/index.ts";
import type { Learner } from "../api/learner.ts";
import { MODEL, USER } from "../api/routes.ts";
import { call } from "../api/session.ts";

export const COLUMNS = { fewest: 2, first: 6, most: 12 };
const SUGGESTIONS = 200;

type Request = NonNullable<Body<`POST ${typeof USER}/sliders`>>;
export type Method = NonNullable<Request["method"]>;

export interface Comparison {
  readonly items: Item[];
  /** What each item adds to its score beyond its attributes. */
  readonly appeal: Record<string, number>;
  /** The user's best, to offer by name. */
  readonly suggestions: RankedItem[];
  readonly request: Request;
  readonly sliders: Sliders;
  readonly tradeoffs: Tradeoffs;
}

/** Of the items in `picked` that still exist or, with too few of those, of the user's best. */
export async function loadComparison(
  learner: Learner,
  picked: readonly string[],
  method: Method,
): Promise<Comparison> {
  const { path, context, model } = learner;
  const rank = async (body: Body<`POST ${typeof USER}/rank`>): Promise<RankedItem[]> =>
    (await call(`POST ${USER}/rank`, { path, body: { ...body, context } })).items;
  const described = { values: true, explain: true };
  await learner.settled();
  const [suggestions, found] = await Promise.all([
    rank({ limit: SUGGESTIONS }),
    rank({
      ...described,
      ...(picked.length > 0 ? { items: [...picked] } : { limit: COLUMNS.first }),
    }),
  ]);
  if (found.length < COLUMNS.fewest && picked.length > 0)
    return loadComparison(learner, [], method);
  const request = { items: found.map(({ id }) => id ?? ""), method, context };
  const [sliders, tradeoffs] = await Promise.all([
    call(`POST ${USER}/sliders`, { path, body: request }),
    call(`POST ${MODEL}/tradeoffs`, { path, body: request }),
  ]);
  const appealOf = ({ score, explain = {} }: RankedItem): number =>
    model.attributes.reduce((rest, { name }) => rest - (explain[name] ?? 0), score);
  const appeal = Object.fromEntries(found.map((item) => [item.id, appealOf(item)]));
  return { items: found as Item[], appeal, suggestions, request, sliders, tradeoffs };
}
