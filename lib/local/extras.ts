// What the reply to an answer carries, beside the state and the next question.
import type { Answered } from "../client/types.ts";
import type { AnswerInput } from "../ingest/input.ts";
import { findFollowUp } from "../layout/cascade.ts";
import { createWork } from "../layout/render.ts";
import { fitUser } from "../learn/user.ts";
import { rank } from "../rank/rank.ts";
import { candidatesOf } from "./contents.ts";
import { slidersOf } from "./sliders.ts";
import type { SolvedUser } from "./state.ts";

/** As in the service's reply to a move over the whole catalog. */
const RANKED_AFTER_MOVE = 100;

export function extrasOf(user: SolvedUser, last: AnswerInput | undefined): Partial<Answered> {
  if (last?.type === "slider" || last?.type === "slider-reset") {
    const { catalog, indexes } = candidatesOf(user, last.items);
    const limit = last.items ? undefined : RANKED_AFTER_MOVE;
    const { items } = rank(catalog, user.fit, { limit, indexes, context: last.context });
    return { ...slidersOf(user, last), ranking: items };
  }
  if (!last || !("layout" in last)) return {};
  const { model, layouts, history } = user;
  const layout = layouts.get(last.layout);
  const place = history.findIndex(({ id }) => id === last.id);
  if (!layout || place < 0) return {};
  // The screen that the user overrode came from their weights before that.
  const { weights } = fitUser(model, history.slice(0, place));
  const change = { ...last, between: [last.from, last.to] };
  return { followUp: findFollowUp(model, layout, weights, change, createWork()) };
}
