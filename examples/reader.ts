// How a reading app sets its text. It has no items, so questions are made from these ranges.
// The ranges are made up. The lowest contrast is the least that WCAG allows for body text.
import type { Example } from "./index.ts";

export const reader: Example = {
  model: {
    learner: "bayesian",
    attributes: [
      { name: "size", type: "number", range: [12, 24], step: 1, unit: "px" },
      { name: "spacing", type: "number", range: [1.1, 2.1], step: 0.1 },
      { name: "weight", type: "number", range: [400, 800], step: 50 },
      { name: "contrast", type: "number", range: [4.5, 16.5], step: 1 },
      { name: "warmth", type: "number", range: [0, 100], step: 10, unit: "%" },
    ],
  },
  items: [],
};
