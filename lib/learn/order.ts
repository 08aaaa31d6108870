// A long chain of answers (a over b, b over c, ...) is unlikely beforehand, so a belief that allows
// for slips doubts it. Where items are nothing but themselves and no answers conflict, people
// expect every answer to hold.
import type { LabelBelief } from "../model/prior.ts";
import type { Constraint } from "./constraints.ts";

/** A lead that survives rounding to six digits. */
const LEAST_LEAD = 1e-3;

/** Each item with those that it has beaten. A winner comes before its losers. */
export type Order = ReadonlyMap<string, readonly string[]>;

/** None where the answers hold a cycle, or compare no items. */
export function orderOf(constraints: readonly Constraint[]): Order | undefined {
  const items = new Map<string, { losers: string[]; defeats: number }>();
  for (const { kind, terms, attention = 1, vagueness } of constraints) {
    if (kind === "tie" || terms.length !== 2 || attention < 1 || vagueness) continue;
    const [winner, loser] = terms.map(([, label]) => {
      const item = items.get(label) ?? { losers: [], defeats: 0 };
      items.set(label, item);
      return item;
    });
    winner.losers.push(terms[1][1]);
    loser.defeats++;
  }
  // Kahn's algorithm, which cannot finish a cycle.
  const order = new Map<string, string[]>();
  for (const [label, { losers, defeats }] of items) if (defeats === 0) order.set(label, losers);
  for (const losers of order.values()) {
    for (const label of losers) {
      const loser = items.get(label);
      if (loser && --loser.defeats === 0) order.set(label, loser.losers);
    }
  }
  return items.size > 0 && order.size === items.size ? order : undefined;
}

/** The beliefs, moved no further than it takes for each winner to lead. */
export function keepOrder(labels: readonly LabelBelief[], order: Order): LabelBelief[] {
  const places = new Map(labels.map(([, label], place) => [label, place]));
  const wins = [...order].flatMap(([winner, losers]) =>
    losers.map((loser) => [places.get(winner), places.get(loser)] as [number, number]),
  );
  const lowered = labels.map(([, , mean]) => mean);
  const raised = [...lowered];
  for (const [winner, loser] of wins)
    lowered[loser] = Math.min(lowered[loser], lowered[winner] - LEAST_LEAD);
  for (const [winner, loser] of wins.reverse())
    raised[winner] = Math.max(raised[winner], raised[loser] + LEAST_LEAD);
  return labels.map(([group, label, , variance], place) => {
    return [group, label, (lowered[place] + raised[place]) / 2, variance];
  });
}
