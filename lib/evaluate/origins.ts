// Choices that Rather asked for, apart from those that came unasked. No answer says which it is. But
// a question's options come in an order that depends on the user and the options alone, and an
// unasked choice has that order only by a known accident. So those in another order are a fair sample
// of the unasked, and tell how much to take off those in that order to leave the asked.
import { sum } from "../math/vector.ts";
import type { Order, Outcome } from "./replay.ts";

/** In standard deviations of what accident alone would give. */
const CLEAR_EXCESS = 4;

interface Origins {
  /** Weights may be negative. */
  readonly asked: Outcome[];
  readonly unasked: Outcome[];
}

/** 1 on average for a choice that was asked for, and 0 for one that was not. */
function askedShare({ isServed, accident }: Order): number {
  return isServed ? 1 : -accident / (1 - accident);
}

export function byOrigin(outcomes: readonly Outcome[]): Origins {
  const choices = outcomes.filter((each): each is Outcome & { order: Order } => !!each.order);
  const excess = sum(choices.map(({ order }) => askedShare(order)));
  const variance = sum(choices.map(({ order: { accident } }) => accident / (1 - accident)));
  if (!(excess > CLEAR_EXCESS * Math.sqrt(variance))) return { asked: [], unasked: choices };
  return {
    asked: choices.map((each) => ({ ...each, weight: askedShare(each.order) })),
    unasked: choices
      .filter(({ order }) => !order.isServed)
      .map((each) => ({ ...each, weight: 1 - askedShare(each.order) })),
  };
}
