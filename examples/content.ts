// Content selection, after ARNAULD's section on RIA: which facts to present in reply to a question
// about a house. The score of a selection adds up over its facts, so each selection is one item.
// The facts and their figures are made up.
import type { Example } from "./index.ts";

const FACTS = [
  { name: "price", relevance: 1, lines: 1, seconds: 2, pictures: 0 },
  { name: "photo", relevance: 0.6, lines: 6, seconds: 0, pictures: 1 },
  { name: "map", relevance: 0.7, lines: 8, seconds: 0, pictures: 1 },
  { name: "rooms", relevance: 0.8, lines: 3, seconds: 4, pictures: 0 },
  { name: "schools", relevance: 0.4, lines: 2, seconds: 7, pictures: 0 },
  { name: "history", relevance: 0.2, lines: 1, seconds: 12, pictures: 0 },
];
type Fact = (typeof FACTS)[number];

const selections = FACTS.reduce<Fact[][]>(
  (subsets, fact) => subsets.flatMap((subset) => [subset, [...subset, fact]]),
  [[]],
).slice(1);

function total(facts: readonly Fact[], key: Exclude<keyof Fact, "name">): number {
  return Number(facts.reduce((sum, fact) => sum + fact[key], 0).toFixed(1));
}

export const content: Example = {
  model: {
    learner: "bayesian",
    attributes: [
      { name: "relevance", type: "number", better: "higher" },
      { name: "lines", type: "number", better: "lower" },
      { name: "seconds", type: "number", better: "lower" },
      { name: "pictures", type: "number" },
    ],
  },
  items: selections.map((facts) => ({
    id: facts.map(({ name }) => name).join("-"),
    values: Object.fromEntries(
      (["relevance", "lines", "seconds", "pictures"] as const).map((key) => [
        key,
        total(facts, key),
      ]),
    ),
    meta: { name: facts.map(({ name }) => name).join(", ") },
  })),
};
