// A long chain of answers (a over b, b over c, ...) is unlikely beforehand, so a belief that allows
// for slips doubts it. Where items are nothing but themselves and no answers conflict, people
// expect every answer to hold.
import type { LabelBelief } from "../model/prior.ts";
import type { Constraint } from "./constraints.ts";

/** A lead that survives rounding to six digits. */
const LEAST_LEAD = 1e-3;

/** The beliefs, moved no further than it takes for each winner to lead. Unchanged if answers conflict. */
export function keepOrder(
  labels: readonly LabelBelief[],
  constraints: readonly Constraint[],
): readonly LabelBelief[] {
  const places = new Map(labels.map(([, label], place) => [label, place]));
  const losers = labels.map((): number[] => []);
  const defeats = labels.map(() => 0);
  for (const { kind, terms, attention = 1, vagueness } of constraints) {
    if (kind === "tie" || terms.length !== 2 || attention < 1 || vagueness) continue;
    const [winner, loser] = terms.map(([, label]) => places.get(label) as number);
    losers[winner].push(loser);
    defeats[loser]++;
  }
  // Kahn's algorithm puts every winner before its losers, and cannot finish a cycle.
  const order = [...labels.keys()].filter((place) => defeats[place] === 0);
  for (const place of order)
    for (const loser of losers[place]) if (--defeats[loser] === 0) order.push(loser);
  if (order.length < labels.length) return labels;
  const lowered = labels.map(([, , mean]) => mean);
  const raised = [...lowered];
  for (const place of order)
    for (const loser of losers[place])
      lowered[loser] = Math.min(lowered[loser], lowered[place] - LEAST_LEAD);
  for (const place of order.reverse())
    for (const loser of losers[place])
      raised[place] = Math.max(raised[place], raised[loser] + LEAST_LEAD);
  return labels.map(([group, label, , variance], place) => {
    return [group, label, (lowered[place] + raised[place]) / 2, variance];
  });
}
